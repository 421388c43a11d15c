"""One look for every figure in the book."""

import matplotlib.pyplot as plt
from cycler import cycler

from helpers._internal.slider import slider as slider

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
TRAIN = "#0072B2"
TEST = "#D55E00"
TRUTH = "#000000"
GREY = "#767676"
SERIES = ["#009E73", "#AA4499", "#E69F00", "#332288", "#56B4E9", GREY]


def use_style() -> None:
    """Give the figures that follow the book's size, type and colours."""
    plt.rcParams.update(
        {
            "figure.figsize": (6.8, 3.8),
            "figure.dpi": 110,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "font.size": 11,
            "axes.titlesize": 11,
            "axes.titlelocation": "left",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": cycler(color=SERIES),
            "legend.frameon": False,
            "legend.fontsize": 10,
            "lines.markersize": 4.5,
        }
    )
