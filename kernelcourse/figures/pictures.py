"""A figure as a picture that is stored in the page itself."""

import base64
import io

from matplotlib.figure import Figure

PIXEL_RATIO = 1.6  # pixels of picture for each pixel of page


def as_data_url(figure: Figure, quality: int) -> tuple[str, int]:
    """The picture, and its width on the page."""
    picture = io.BytesIO()
    figure.savefig(picture, format="webp", dpi=100 * PIXEL_RATIO, pil_kwargs={"quality": quality})
    encoded = base64.b64encode(picture.getvalue()).decode("ascii")
    return f"data:image/webp;base64,{encoded}", round(100 * figure.get_figwidth())
