"""The practice site's image host, and a post whose formula is a screenshot."""

from flask import Blueprint

from models.post import Post, site_named

uploads = Blueprint("uploads", __name__, static_folder="uploads", static_url_path="/uploads")

_BODY = """\
My lecture notes derive the Stefan-Boltzmann law from this integral, wich they state without proof:

[![enter image description here][1]][1]

I tried integrating by parts, but the boundary terms do not vanish. Is there a way to get it from a series?


  [1]: {site_url}/uploads/formula.png"""


def picture_post(site_url: str) -> Post:
    body = _BODY.format(site_url=site_url).replace("\n", "\r\n")
    return Post(site_named("math"), body, "Where does the integral in Planck's law come from?", ("integration",))
