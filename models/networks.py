"""The three networks and their losses. The readers take B, G, R pixels from 0 to 255."""

from typing import Any

import keras
import tensorflow as tf
from keras import layers, ops

from slapref.vision.detect import views

Tensor = Any


def levelled(pixels: Tensor) -> Tensor:
    """Take out the exposure, so that a dim room and a bright one look alike."""
    centred = pixels - ops.mean(pixels, axis=(1, 2, 3), keepdims=True)
    return centred / (ops.mean(ops.abs(centred), axis=(1, 2, 3), keepdims=True) + 6)


class QuickBatchNormalization(layers.BatchNormalization):  # type: ignore[misc]
    """Keras' own layer does without the fused kernel, which makes a CPU step half as long again."""

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        if not training:
            return super().call(x, training=False)
        x, mean, variance = tf.compat.v1.nn.fused_batch_norm(
            x, self.gamma.value, self.beta.value, epsilon=self.epsilon
        )
        for moving, now in ((self.moving_mean, mean), (self.moving_variance, variance)):
            moving.assign(moving * self.momentum + now * (1 - self.momentum))
        return x


def convolved(x: Tensor, filters: int, stride: int = 1, kernel: int = 3) -> Tensor:
    x = layers.Conv2D(filters, kernel, stride, "same", use_bias=False)(x)
    return layers.ReLU()(QuickBatchNormalization(momentum=0.95)(x))


def deepened(x: Tensor) -> Tensor:
    return x + convolved(x, x.shape[-1])


def finder() -> keras.Model:
    """A small U-Net that gives FINDER_MAPS. It trains twice as fast without normalisation."""

    def plain(x: Tensor, filters: int, stride: int = 1) -> Tensor:
        return layers.Conv2D(filters, 3, stride, "same", activation="relu")(x)

    def deeper(x: Tensor) -> Tensor:
        return x + plain(x, x.shape[-1])

    shown = keras.Input((views.FINDER_PX, views.FINDER_PX, 5))
    at32 = plain(plain(layers.Rescaling(1 / 32)(shown), 16, 2), 32, 2)
    at16 = deeper(plain(at32, 48, 2))
    at8 = deeper(deeper(plain(at16, 64, 2)))
    x = deeper(deeper(plain(at8, 96, 2)))
    for skip, filters in ((at8, 80), (at16, 48), (at32, 24)):
        x = layers.UpSampling2D(interpolation="bilinear")(layers.Conv2D(skip.shape[-1], 1)(x))
        x = plain(x + skip, filters)
    return keras.Model(shown, layers.Conv2D(len(views.FINDER_MAPS), 1, dtype="float32")(x))


def classifier(view: views.View, widths: tuple[int, ...], outputs: int) -> keras.Model:
    pixels = keras.Input((view.size[1], view.size[0], 3))
    x = convolved(convolved(levelled(pixels), widths[0], 2, 4), widths[1], 2)
    if view is views.INDEX:
        x = deepened(x)
    for filters in widths[2:]:
        x = deepened(convolved(x, filters, 2))
    x = layers.Dense(160, use_bias=False)(layers.Flatten()(convolved(x, 48, 1, 1)))
    x = layers.ReLU()(layers.BatchNormalization(momentum=0.95)(x))
    return keras.Model(pixels, layers.Dense(outputs)(x))


def face() -> keras.Model:
    """The logits of FACES and SUITS, then ten times each corner's distance from the guess."""
    return classifier(views.FACE, (16, 32, 48, 80), len(views.FACES) + len(views.SUITS) + 8)


def index() -> keras.Model:
    """The logits of INDICES and SUITS."""
    return classifier(views.INDEX, (16, 32, 48, 80), len(views.INDICES) + len(views.SUITS))


def finder_loss(truth: Tensor, outputs: Tensor) -> Tensor:
    masks, arm = truth[..., :4] / 127, truth[..., 4:] / 127
    # Smoothed, so that the logits stay small enough for eight bits.
    each = ops.binary_crossentropy(0.0005 + 0.999 * masks, outputs[..., :4], from_logits=True)
    loss = ops.mean(each * [8, 2.5, 3, 7])
    for name in ("top", "new"):  # overlap, so that a small card counts as much as a large one
        at = views.FINDER_MAPS.index(name)
        found, right = ops.sigmoid(outputs[..., at]), masks[..., at]
        shared = ops.sum(found * right, axis=(1, 2))
        dice = (2 * shared + 2) / (ops.sum(found * found + right * right, axis=(1, 2)) + 2)
        loss += 0.8 * ops.mean(1 - dice)
    known = ops.sum(arm * arm, axis=-1) * (0.3 + 2 * masks[..., 3])
    return loss + ops.mean(
        known * ops.sum((outputs[..., 4:] / views.ARM_SCALE - arm) ** 2, axis=-1)
    )


def named_loss(truth: Tensor, logits: Tensor, names: int) -> Tensor:
    def entropy(label: Tensor, scores: Tensor) -> Tensor:
        right = ops.one_hot(ops.cast(label, "int32"), scores.shape[-1])  # zeros if unlabelled
        return -ops.mean(ops.sum(right * ops.log_softmax(scores), axis=-1))

    suits = logits[:, names : names + len(views.SUITS)]
    return entropy(truth[:, 0], logits[:, :names]) + 0.6 * entropy(truth[:, 1], suits)


def face_loss(truth: Tensor, outputs: Tensor) -> Tensor:
    a_card = ops.cast(truth[:, :1] != views.FACES.index("other"), "float32")
    astray = ops.mean(a_card * ops.abs(outputs[:, -8:] - 10 * truth[:, 2:]))
    return named_loss(truth, outputs, len(views.FACES)) + 4 * astray


def index_loss(truth: Tensor, logits: Tensor) -> Tensor:
    return named_loss(truth, logits, len(views.INDICES))
