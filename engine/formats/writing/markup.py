"""Building XML."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shotseek.engine.formats.writing.excerpts import one_line


def child(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: one_line(value) for name, value in attributes.items()})


def fill(parent: Element, **texts: object) -> Element:
    """Gives the parent one child for each keyword."""
    for tag, text in texts.items():
        SubElement(parent, tag).text = one_line(text)
    return parent


def write_xml(root: Element, path: Path, doctype: str = "") -> None:
    indent(root)
    path.write_bytes(f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{tostring(root, "unicode")}\n'.encode())
