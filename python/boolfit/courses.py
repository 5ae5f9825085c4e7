"""A forecast as SVG: a plot for each readout, and in it a line and an interval for each condition."""

from xml.etree.ElementTree import Element, SubElement, tostring

import pandas as pd

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
MOST_READOUTS, COLUMNS = 16, 4
WIDTH, HEIGHT, MARGIN, LINE = 150, 90, 30, 16


def add(parent: Element, tag: str, text: object = None, **attributes: object) -> Element:
    element = SubElement(
        parent, tag, {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    )
    element.text = None if text is None else str(text)
    return element


def draw_plot(plot: Element, courses: pd.DataFrame, colours: dict[str, str]) -> None:
    start, end = courses["time"].min(), courses["time"].max()

    def points(course: pd.DataFrame, column: str) -> str:
        xs = (course["time"] - start) / (end - start or 1) * WIDTH
        ys = (1 - course[column].clip(0, 1)) * HEIGHT
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))

    add(plot, "path", d=f"M0 0V{HEIGHT}H{WIDTH}", fill="none", stroke="#888")
    for level in (0, 1):
        add(plot, "text", level, x=-4, y=(1 - level) * HEIGHT + 4, text_anchor="end")
    for time, x, anchor in ((start, 0, "start"), (end, WIDTH, "end")):
        add(plot, "text", f"{time:g}", x=x, y=HEIGHT + 13, text_anchor=anchor)
    for condition, colour in colours.items():
        course = courses[courses["condition"] == condition]
        outline = points(course, "low") + " " + points(course.iloc[::-1], "high")
        add(plot, "polygon", points=outline, fill=colour, opacity=0.15)
        add(plot, "polyline", points=points(course, "mean"), fill="none", stroke=colour, stroke_width=2)


def courses_svg(forecast: pd.DataFrame) -> str:
    if forecast.empty:
        return ""
    conditions, readouts = forecast["condition"].unique(), forecast["readout"].unique()
    colours = dict(zip(conditions, COLOURS, strict=False))
    key = [*colours.items(), ("Bands are 90% intervals.", "#555")]
    if len(conditions) > len(colours) or len(readouts) > MOST_READOUTS:
        key.append((f"The table has all {len(conditions)} conditions and {len(readouts)} readouts.", "#555"))

    svg = Element(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "11"}
    )
    for line, (text, colour) in enumerate(key, 1):
        add(svg, "text", text, x=MARGIN, y=line * LINE, fill=colour, font_size=12)
    bottom = 0
    for place, readout in enumerate(readouts[:MOST_READOUTS]):
        row, column = divmod(place, COLUMNS)
        top = len(key) * LINE + MARGIN + row * (HEIGHT + MARGIN + LINE)
        plot = add(svg, "g", transform=f"translate({MARGIN + column * (WIDTH + MARGIN)} {top})")
        add(plot, "text", readout, x=WIDTH / 2, y=-6, text_anchor="middle", font_weight="bold")
        draw_plot(plot, forecast[forecast["readout"] == readout], colours)
        bottom = top + HEIGHT + MARGIN
    svg.attrib |= {"width": str(COLUMNS * (WIDTH + MARGIN) + MARGIN), "height": str(bottom)}
    return tostring(svg, encoding="unicode")
