from typing import Any


def product(*sequences: Any, repeat: int = 1) -> Any:
    rows: Any = [()]
    for sequence in sequences * repeat:
        rows = [(*row, item) for row in rows for item in sequence]
    return rows


class chain:
    def __new__(cls, *sequences: Any) -> Any:
        return cls.from_iterable(sequences)

    @staticmethod
    def from_iterable(sequences: Any) -> Any:
        return [item for sequence in sequences for item in sequence]


def permutations(items: Any, r: Any = None) -> Any:
    items = list(items)
    rows = product(range(len(items)), repeat=len(items) if r is None else r)
    return [tuple(items[place] for place in row) for row in rows if len(set(row)) == len(row)]


def combinations(items: Any, r: int) -> Any:
    items = list(items)
    rows = permutations(range(len(items)), r)
    return [tuple(items[place] for place in row) for row in rows if list(row) == sorted(row)]


def starmap(function: Any, rows: Any) -> Any:
    return [function(*row) for row in rows]


def islice(items: Any, *bounds: Any) -> Any:
    return list(items)[slice(*bounds)]
