"""The certificate for HTTPS, without which a phone's browser will not give its camera."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from slapref.core.files import home, save
from slapref.core.log import logged
from slapref.core.network import addresses

LASTS = timedelta(days=390)  # browsers refuse a longer one
PEM = serialization.Encoding.PEM


def certificate_file() -> Path:
    """Return the key and certificate. They are kept, so that a phone is warned only once."""
    path, now = home() / "pairing" / "certificate.pem", datetime.now(UTC)
    ours = [ip_address(each) for each in ("127.0.0.1", *addresses())]
    with logged(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        serialization.load_pem_private_key(path.read_bytes(), None)
        named = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        current = kept.not_valid_before_utc < now < kept.not_valid_after_utc - timedelta(days=1)
        if current and set(ours) <= set(named.get_values_for_type(x509.IPAddress)):
            return path
    key, since = ec.generate_private_key(ec.SECP256R1()), now - timedelta(days=1)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "slapref")])
    names = [*map(x509.IPAddress, ours), x509.DNSName("localhost")]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(since)
        .not_valid_after(since + LASTS)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    save(path, private + certificate.public_bytes(PEM), private=True)
    return path
