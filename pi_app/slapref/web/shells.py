"""The HTML of each page: an empty shell that loads its styles and its script."""

from fastapi.responses import HTMLResponse

SHELL = """<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>{title}</title>
    <link rel="icon" href="/static/icon.svg" />
    {styles}
    <script src="/static/supported.js"></script>
    <script type="module" src="/static/{script}.js"></script>
  </head>
  <body>
    <div id="app"></div>
    <output id="spoken" class="unseen" aria-live="assertive"></output>
    <p class="too-old">
      This browser is too old for slapref, or has JavaScript turned off. It needs iOS 13.4, Safari
      13.1, Chrome 80 or Firefox 78, or later. Update it, or use another device.
    </p>
  </body>
</html>
"""


def shell(title: str, script: str, *styles: str) -> HTMLResponse:
    links = (f'<link rel="stylesheet" href="/static/{name}.css" />' for name in ("base", *styles))
    return HTMLResponse(SHELL.format(title=title, script=script, styles="\n    ".join(links)))


def table_page() -> HTMLResponse:
    styles = ("screens", "decks", "seats", "rules", "game", "guide", "history", "players")
    return shell("slapref", "app", *styles)


def desk_page() -> HTMLResponse:
    styles = ("desk", "roster", "running", "disputes", "hall", "paper")
    return shell("slapref desk", "desk/app", *(f"desk/{name}" for name in styles))
