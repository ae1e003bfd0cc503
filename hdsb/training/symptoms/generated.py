"""Training texts put together from the vocabulary and `resources/symptom_texts.toml`."""

import random
from collections import defaultdict
from importlib import resources

import msgspec

from ...intake.tokens import is_arabic
from ...intake.vocabulary import Vocabulary, Worded, items
from .table import Example

DESCRIPTION = "Texts generated from HDSB's model-written vocabulary. None is a patient's."
_TEXTS_A_SYMPTOM = 100
_ASIDES = (0, 0, 1, 1, 2, 3)
_HINTED, _UNNAMED_LABEL, _ILLNESS, _SLIP, _MIXED, _STRAY = 0.2, 0.7, 0.15, 0.05, 0.05, 0.1


class _Material(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    groups: list[tuple[str, str]]
    frames: dict[str, list[str]]
    asides: str
    hints: dict[str, str]


class _Writer:
    def __init__(self, vocabulary: Vocabulary, seed: int) -> None:
        file = resources.files("hdsb_resources") / "symptom_texts.toml"
        self.material = msgspec.toml.decode(file.read_bytes(), type=_Material)
        self.chance = random.Random(seed)
        self._tables = tables = vocabulary.tables
        others = (*tables.cues.values(), *tables.sides.values(), *tables.units.values())
        asides = items(self.material.asides) * 10 + [w for o in others for w in o.wordings()]
        self._asides = [[a for a in asides if is_arabic(a) == arabic] for arabic in (False, True)]
        self._ingredients = vocabulary.ingredients
        self._recipes = defaultdict(list)
        for recipe, term in vocabulary.recipes.items():
            self._recipes[term].append(recipe)

    def text(self, symptoms: list[str], illness: str = "") -> str:
        chance = self.chance
        variety = "en" if chance.random() < 0.45 else chance.choice([*self.material.frames][1:])
        parts = [
            self._phrase(name, "en" if chance.random() < _MIXED else variety) for name in symptoms
        ]
        parts += [self._pick(items(illness), variety)] * bool(illness)
        chance.shuffle(parts)
        joined = (" and " if variety == "en" else " و").join(filter(None, parts))
        frame = chance.choice(self.material.frames[variety])
        words = [*map(self._slipped, frame.format(joined).split())]
        # Most of a real text is about other things, and the model must learn to pass over it.
        for _ in range(chance.choice(_ASIDES)):
            aside = self._aside(variety)
            words = aside + words if chance.random() < 0.5 else words + aside
        return " ".join(words)

    def _aside(self, variety: str) -> list[str]:
        chance = self.chance
        if chance.random() < 0.5:
            return chance.choice(self._asides[variety != "en"]).split()
        letters = "abcdeefghiiklmnooprrssttuy" if variety == "en" else "اابتجحدرسعفقكللممنههوويي"
        return ["".join(chance.choices(letters, k=chance.randint(3, 8))) for _ in range(3)]

    def _pick(self, wordings: list[str], variety: str) -> str:
        own = [w for w in wordings if is_arabic(w) == (variety != "en")] or wordings
        return self.chance.choice(own) if own else ""

    def _wording(self, entry: Worded, variety: str) -> str:
        varieties = [variety] if variety == "en" else [variety, variety, "ar"]
        own = [w for w in entry.wordings(varieties) if w[0] != "!" and "#" not in w]
        return self.chance.choice(own) if own else ""

    def _phrase(self, name: str, variety: str) -> str:
        chance, tables = self.chance, self._tables
        if name in self.material.hints and chance.random() < _HINTED:
            return self._pick(items(self.material.hints[name]), variety)
        wording = self._wording(tables.symptoms[name], variety)
        if name not in self._recipes or (wording and chance.random() < 0.5):
            return wording or name
        recipe = chance.choice(self._recipes[name])
        entries = self._ingredients(recipe)
        words = [self._wording(t[key], variety) for t, key in zip(entries, recipe, strict=False)]
        if len(words) == 1 or not all(words):
            return (words[0] if all(words) else wording) or name
        if variety != "en":
            owned = words[1].replace("ة", "ت") + "ي"
            place = chance.choice([f"في ال{words[1]}", f"بال{words[1]}", f"في {owned}"])
            return " ".join((words[0], place, *words[2:]))
        place = " ".join(words[:0:-1])
        return chance.choice([f"{place} {words[0]}", f"{words[0]} in my {place}"])

    def _slipped(self, word: str) -> str:
        if len(word) < 5 or self.chance.random() > _SLIP:
            return word
        at = self.chance.randrange(1, len(word) - 1)
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return self.chance.choice([word[:at] + word[at + 1 :], swapped])


def generated_examples(vocabulary: Vocabulary, seed: int) -> list[Example]:
    """Every symptom leads some texts. The rest are about one group of symptoms each."""
    writer = _Writer(vocabulary, seed)
    chance = writer.chance
    names = [name for name, term in vocabulary.tables.symptoms.items() if not term.stands_for]
    groups = [(illness, items(members)) for illness, members in writer.material.groups]
    examples = []
    for name in names:
        kin = [members for _, members in groups if vocabulary.lineage[name] & set(members)]
        for _ in range(_TEXTS_A_SYMPTOM // 2):
            others = chance.choice(kin) if kin and chance.random() > _STRAY else names
            said = list(dict.fromkeys((name, *chance.sample(others, chance.randrange(3)))))
            unnamed = [chance.choice(others)] * (others is not names and chance.random() < 0.5)
            examples.append(Example(writer.text(said), tuple(dict.fromkeys((*said, *unnamed)))))
    for _ in range(len(examples)):
        illness, members = chance.choice(groups)
        # A group lists its commonest symptoms first.
        weights = [1 / (2 + place) for place in range(len(members))]
        said = list(dict.fromkeys(chance.choices(members, weights, k=chance.randint(1, 4))))
        named = chance.random() < _ILLNESS
        unnamed = chance.choices(members, weights) * (named or chance.random() < _UNNAMED_LABEL)
        text = writer.text(said[named:], illness * named)
        examples.append(Example(text, tuple(dict.fromkeys((*said, *unnamed)))))
    return examples
