"""The practice site's image host, and a post whose formula is a screenshot."""

from flask import Blueprint

from models.post import Post, site_named

uploads = Blueprint("uploads", __name__, static_folder="uploads", static_url_path="/uploads")

_BODY = """\
My textbook solves every quadratic equation with this formula, wich it states without proof:

[![enter image description here][1]][1]

I can check that it works, but how would anyone find it?


  [1]: {site_url}/uploads/formula.png"""


def picture_post(site_url: str) -> Post:
    body = _BODY.format(site_url=site_url).replace("\n", "\r\n")
    return Post(site_named("math"), body, "Where does the quadratic formula come from?", ("quadratics",))
