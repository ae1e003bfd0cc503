"""The figures of docs/text.md: python -m tests.benchmarks.text FOLDER [--train EMBEDDING]

FOLDER holds the data sets that the page lists.
"""

import argparse
import csv
import json
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import hdsb
from hdsb.intake import MAX_CHARACTERS
from hdsb.intake.proposals import propose
from hdsb.intake.reader import reader_for
from hdsb.ward.site import Site

SETS = ("english_notes", "arabic_aramed", "arabic_darija", "context_cases")
#: Errors were studied on the even rows, counted from 0, and never on the odd ones.
HALVES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}

NOTE = """67M brought in by his wife with sudden central chest pain for 2 hours, crushing, 8/10,
radiating to the left arm and jaw. It began while he was carrying shopping up the stairs and has
not eased with rest. He feels sick and sweaty and is short of breath, but denies vomiting,
palpitations, cough or fever. No calf swelling. He had a headache last week, which has resolved.
PMH: hypertension, type 2 diabetes, previous DVT after a knee replacement. Ex-smoker. His father
had a heart attack at 52. Takes metformin, ramipril and atorvastatin; no known drug allergies.
On examination he is pale and clammy, and looks unwell. BP 85/50, HR 120, RR 24, T 37.1 C, sats 88%
on air, 95% on 4L oxygen, GCS 15. JVP not raised. Heart sounds normal with no murmur. Crackles at
both bases, no wheeze. Abdomen soft and not tender. No ankle oedema, pulses equal. ECG shows ST
depression in the lateral leads. Troponin 54 ng/L, Hb 13.1 g/dL, lactate 2.6 mmol/L. Plan: aspirin,
repeat the tracing in fifteen minutes, discuss with cardiology, and call the team at once if he
becomes drowsy or the pain gets worse. Family updated at the bedside."""


def rows_of(folder, name):
    lines = (folder / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def tally(row):
    """A label is an ICD-10 category, or several of which any is right."""
    found = hdsb.find_symptoms(row["text"])
    said = {s.icd10[:3] for s in found if s.present}
    top = {s.icd10[:3] for s in [s for s in found if s.present is not False][:5]}
    present, absent = ([set(label.split("|")) for label in row[k]] for k in ("present", "absent"))
    right = set().union(*present)
    # A category may be both, as with nausea but no vomiting, and then it proves nothing.
    denied = [label for label in absent if not label & right]
    return Counter(
        hit=sum(bool(label & said) for label in present),
        missed=sum(not label & said for label in present),
        wrong=len(said - right),
        texts=bool(present),
        top=bool(top & right),
        denied=len(denied),
        affirmed=sum(bool(label & said) for label in denied),
    )


def f1(counts):
    return 2 * counts["hit"] / (2 * counts["hit"] + counts["missed"] + counts["wrong"])


def negation_rows(folder):
    with (folder / "negex_kit.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def negation_tally(row):
    """The kit writes the phrase in capitals in its sentence, and asks whether it is negated."""
    _, phrase, sentence, status = row[:4]
    pattern = r"\s+".join(map(re.escape, phrase.upper().split()))
    match = re.search(pattern, sentence) or re.search(pattern, sentence, re.IGNORECASE)
    setting = match and reader_for(Site()).settings_at(sentence, [match.span()]).get(match.span())
    said = bool(setting) and (setting.denied or setting.ended) and not setting.doubted
    negated = status.strip().lower() == "negated"
    return Counter(hit=said and negated, missed=negated and not said, wrong=said and not negated)


def report_reading(folder):
    for name in SETS:
        tallies = [tally(row) for row in rows_of(folder, name)]
        for half, rows in HALVES.items():
            n = sum(tallies[rows], Counter())
            print(
                f"{name:14} {half:4} F1 {f1(n):.3f}",
                f"precision {n['hit'] / (n['hit'] + n['wrong']):.3f}",
                f"recall {n['hit'] / (n['hit'] + n['missed']):.3f}",
                f"top five {n['top']}/{n['texts']}",
                f"denied but present {n['affirmed']}/{n['denied']}",
                sep="  ",
            )
    tallies = [negation_tally(row) for row in negation_rows(folder)]
    for half, rows in HALVES.items():
        n = sum(tallies[rows], Counter())
        print(f"negex_kit      {half:4} F1 {f1(n):.3f}  {dict(n)}")


def milliseconds(work, times):
    def once():
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    return statistics.median(once() for _ in range(times))


def report_speed():
    case = hdsb.Case(hdsb.load("chest-pain"))
    print(f"First call: {milliseconds(lambda: hdsb.find_symptoms(NOTE), 1):.0f} ms")
    for copies in (1, 4, 16, MAX_CHARACTERS // (len(NOTE) + 1)):
        text = "\n".join([NOTE] * copies)
        finding = milliseconds(lambda text=text: hdsb.find_symptoms(text), 9)
        proposing = milliseconds(lambda text=text: propose(case, text, Site()), 9)
        print(f"{len(text.split()):5} words: find {finding:.1f} ms, propose {proposing:.1f} ms")


def report_training(folder, embedding):
    from hdsb.training.symptoms.settings import Settings
    from hdsb.training.symptoms.table import SPLITS, Example, read_examples
    from hdsb.training.symptoms.trainer import train

    phrases = []
    for split in SPLITS:
        lines = (folder / "askapatient" / f"{split}.tsv").read_text("utf-8", "replace").splitlines()
        cells = (line.split("\t") for line in lines)
        phrases += [Example(text, (concept,), split) for concept, _, text in cells]
    sets = {
        "askapatient": phrases,
        "patient_phrases": read_examples(folder / "patient_phrases.csv"),
    }
    settings = Settings(embedding)
    for name, examples in sets.items():
        start = time.process_time()
        with tempfile.TemporaryDirectory() as scratch:
            report = train(examples, name, Path(scratch) / "model.onnx", settings)
        for part, scores in (("test", report.test), ("unseen", report.unseen)):
            print(
                f"{name} {part}: {scores.texts} texts, accuracy {scores.precision[0]:.1%},",
                f"top five {scores.hit_rate:.1%}, {time.process_time() - start:.0f} s",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--train", metavar="EMBEDDING")
    arguments = parser.parse_args()
    if arguments.train:
        report_training(arguments.folder, arguments.train)
    else:
        report_speed()
        report_reading(arguments.folder)
