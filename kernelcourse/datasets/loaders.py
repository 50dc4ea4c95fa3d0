"""The real data sets. The book's data page credits each, and lists the changes made."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from kernelcourse.arrays import Labels, Points
from kernelcourse.kernels.graphs import Graph
from kernelcourse.validation.data import as_objects

SPECIES = ("Adelie", "Chinstrap", "Gentoo")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A real data set, with no repeated rows."""

    X: Points
    y: Labels
    feature_names: tuple[str, ...] = ()
    """The names of X's columns, if it is a table."""
    names: tuple[str, ...] = ()
    """The names of the points, if they have any."""


def load_penguins(*, species: Sequence[str] = SPECIES) -> Dataset:
    """Four measurements (`X`, `feature_names`) of 342 Palmer penguins, and their species (`y`).

    Args:
        species: Which of "Adelie", "Chinstrap" and "Gentoo" to keep.
    """
    wanted = [species] if isinstance(species, str) else list(species)
    if not wanted or not set(wanted) <= set(SPECIES):
        raise ValueError(f"species must be chosen from {list(SPECIES)}, not {species!r}.")
    header, table = _read("penguins.csv")
    table = table[np.isin(table[:, -1], wanted)]
    return Dataset(table[:, :-1].astype(np.float64), table[:, -1], header[:-1])


def load_co2() -> Dataset:
    """Monthly mean CO₂ at Mauna Loa from 1958 to 2001, in parts per million (`y`).

    `X` has one column: the middle of the month, as a year with a fraction.
    """
    year, month, ppm = _read("co2.csv")[1].astype(np.float64).T
    return Dataset((year + (month - 0.5) / 12)[:, None], ppm, ("year",))


def load_breast_cancer() -> Dataset:
    """Thirty measurements of cell nuclei in 569 biopsies. `y` is "benign" or "malignant"."""
    return _read_table("breast_cancer.csv", str)


def load_digits() -> Dataset:
    """1,797 handwritten digits. A row of `X` is an 8 × 8 picture, with values from 0 to 16."""
    return _read_table("digits.csv", np.intp)


def load_yeast() -> Dataset:
    """Eight scores of 1,453 yeast proteins. `y` is one of ten sites in the cell, such as "ME2"."""
    return _read_table("yeast.csv", str)


def load_splice() -> Dataset:
    """3,005 strings of 60 DNA letters, and what lies at the middle of each.

    `y` is "EI" where an exon ends, "IE" where an intron ends, and "N" for neither.
    """
    sequences, junctions = _read("splice.csv")[1].T
    return Dataset(as_objects(sequences.tolist()), np.array(junctions.tolist()))


def load_molecules() -> Dataset:
    """639 small molecules as graphs, with their `names` and hydration free energies in kcal/mol.

    Every atom is a node, hydrogens too, labelled by its element. Every bond is one edge.
    """
    names, atoms, bonds, energies = _read("molecules.csv")[1].T.tolist()
    graphs = [
        Graph([map(int, bond.split("-")) for bond in joined.split()], elements.split())
        for elements, joined in zip(atoms, bonds, strict=True)
    ]
    return Dataset(as_objects(graphs), np.array(energies, dtype=np.float64), names=tuple(names))


def _read_table(name: str, label_type: type) -> Dataset:
    header, table = _read(name)
    return Dataset(table[:, :-1].astype(np.float64), table[:, -1].astype(label_type), header[:-1])


def _read(name: str) -> tuple[tuple[str, ...], Labels]:
    text = (files("kernelcourse.datasets") / "data" / name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    return tuple(header), np.array(rows)
