#!/bin/sh
# Double-click this on a Mac, to start slapref and open its page.
exec python3 "$(dirname "$0")/run" play --open "$@"
