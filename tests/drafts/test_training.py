import logging
import random
import shutil
from itertools import count
from pathlib import Path

import pyarrow as pa
import pytest
import transformers
from tokenizers import SentencePieceBPETokenizer

from aftertaste import AftertasteError, Drafter, Workspace, settings
from aftertaste.corpus.keywords import Keyword
from aftertaste.evaluate.questionnaire import tally, write_questionnaire
from aftertaste.evaluate.similarity import bertscore, bleu, rouge
from aftertaste.generate.generator import Generator, shipped
from aftertaste.generate.networks import ARCHITECTURES, Network, train_tokenizer
from aftertaste.generate.prompts import Prompt
from aftertaste.generate.training import train
from aftertaste.ingest import read_table
from aftertaste.output import write_tables

SAID = {1: "<slot0+>이 정말 최악이에요.", 5: "정말 <slot0> 맛있어요."}
PROMPTS = [Prompt("ko", n, keywords=(Keyword("피자", "thing", "dish", n),)) for n in SAID]
EXAMPLES = list(zip(PROMPTS, SAID.values(), strict=True)) * 4


def steps(network, folder, number):
    """A clock that ticks once a step makes a budget of time a number of steps."""
    train(network, EXAMPLES, [], folder, number / 60, clock=count().__next__)
    generator = Generator(folder)
    with generator.sampler(0) as sample:
        written = sample(PROMPTS)
    return [p.fill(text or "")[0] for p, text in zip(PROMPTS, written, strict=True)], generator


def test_help_names_every_architecture():
    assert tuple(ARCHITECTURES) == settings.ARCHITECTURES == ("gpt2", "bart")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_one_loop_teaches_both_architectures(architecture, tmp_path):
    network = Network.new(architecture, train_tokenizer([*SAID.values()] * 5))
    written, generator = steps(network, tmp_path, 100)
    assert written == ["피자가 정말 최악이에요.", "정말 피자 맛있어요."]
    assert generator.perplexity(PROMPTS, [*SAID.values()]) < 1.2
    assert generator.perplexity(PROMPTS[::-1], [*SAID.values()]) > 1.5


def korean_base(kind, folder):
    """Shaped as KoGPT-2 and KoBART are: a SentencePiece-style tokenizer.json, and no more."""
    tokenizer = SentencePieceBPETokenizer()
    specials = ["<s>", "</s>", "<usr>", "<pad>", "<sys>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(
        ["피자 이 정말 최악이에요. 맛있어요."] * 5, special_tokens=specials
    )
    ids = {
        "vocab_size": tokenizer.get_vocab_size(),
        "bos_token_id": 0,
        "eos_token_id": 1,
        "pad_token_id": 3,
    }
    if kind == "gpt2":
        model = transformers.GPT2LMHeadModel(
            transformers.GPT2Config(n_embd=256, n_layer=1, n_head=4, **ids)
        )
    else:
        shape = {
            f"{s}_{n}": v
            for s in ("encoder", "decoder")
            for n, v in (("layers", 1), ("ffn_dim", 64))
        }
        config = transformers.BartConfig(d_model=256, decoder_start_token_id=1, **shape, **ids)
        model = transformers.BartForConditionalGeneration(config)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.mark.parametrize("kind", ["gpt2", "bart"])
def test_a_base_with_another_tokenizer(kind, tmp_path):
    transformers.set_seed(0)
    written, _ = steps(Network.load(korean_base(kind, tmp_path / "base")), tmp_path / "out", 250)
    assert written == ["피자가 정말 최악이에요.", "정말 피자 맛있어요."]


def test_a_generator_that_writes_nothing_good_gives_no_draft_and_says_why(tmp_path):
    steps(Network.new("gpt2", train_tokenizer([*SAID.values()] * 5)), tmp_path, 1)
    answer = Drafter(tmp_path).draft("피자", 5, 1, seed=0)
    assert not answer.drafts and "Only 0 of 1 drafts passed" in answer.notes[0]


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path):
    def network():
        transformers.set_seed(0)
        return Network.new("gpt2", train_tokenizer([*SAID.values()] * 5))

    steps(network(), tmp_path / "whole", 70)
    with pytest.raises(StopIteration):
        train(network(), EXAMPLES, [], tmp_path / "cut", 70 / 60, clock=iter(range(130)).__next__)
    with pytest.raises(AftertasteError, match="holds no generator"):
        Drafter(tmp_path / "cut")
    steps(network(), tmp_path / "cut", 70)
    assert (tmp_path / "cut/model.bin").read_bytes() == (tmp_path / "whole/model.bin").read_bytes()


@pytest.fixture(scope="module")
def diner(tmp_path_factory):
    rng = random.Random(0)
    words = {1: "terrible", 2: "disappointing", 3: "okay", 4: "good", 5: "amazing"}
    dishes = ["soup", "pizza", "curry", "salad", "steak", "pasta", "burger", "bread", "rice"]
    days = ["Monday", "Tuesday", "Friday", "Sunday", "the terrace", "our trip"]
    rows = [
        {
            "stars": stars,
            "text": f"The {rng.choice(dishes)} was {words[stars]} on {rng.choice(days)}.",
        }
        for stars in [*words] * 120
    ]
    workspace = Workspace(tmp_path_factory.mktemp("diner"))
    workspace.build(rows)
    return workspace


def test_train_then_evaluate(diner, tmp_path, run, caplog):
    model = tmp_path / "writer"
    run("train", "-w", diner.path, "--output", model, "--minutes", 0.02, "--recipe", "ssln")
    with caplog.at_level(logging.INFO, "aftertaste"):
        diner.train(model, recipe="ssln", minutes=0.03)
    assert "Resuming" in caplog.text and "Kept" not in caplog.text
    with pytest.raises(AftertasteError, match="was begun with"):
        diner.train(model, recipe="ne")
    with pytest.raises(AftertasteError, match="not trained on Korean"):
        Drafter(model).draft("치킨", 3)
    assert not [path for path in model.iterdir() if path.suffix in (".pt", ".pkl")]

    ours, theirs = diner.evaluate_drafts(["shipped", str(model)], sentences=10, requests=5)
    assert ours["coverage"] == ours["answered"] == 1 and ours["copying"] == 0
    assert ours["perplexity"] is None, "the tokenizers differ"
    assert theirs["sentences"] == ours["sentences"] and theirs["copying"] in (0, None)


def test_training_refuses_before_it_writes(diner, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(AftertasteError, match="neither empty nor a training run"):
        diner.train(tmp_path)
    with pytest.raises(AftertasteError, match="Cannot load"):
        diner.train(tmp_path / "new", base=str(tmp_path / "absent"))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_generator_of_format_1_still_writes():
    with Generator(Path(__file__).with_name("format-1")).sampler(0) as sample:
        assert [text.replace(" ", "") for text in sample(PROMPTS)] == [
            text.replace(" ", "") for text in SAID.values()
        ]


def test_a_later_format_or_a_damaged_generator_is_named(tmp_path):
    folder = shutil.copytree(shipped("en"), tmp_path / "copy")
    (folder / "model.bin").write_bytes(b"")
    with pytest.raises(AftertasteError, match="is damaged"):
        Drafter(folder)
    (folder / "generator.json").write_text('{"format": 2}')
    with pytest.raises(AftertasteError, match="later release"):
        Drafter(folder)


def test_similarity_sees_hangul(tmp_path):
    same, near, far = (
        "치킨이 정말 맛있고 배달도 빨라요",
        "치킨은 정말 맛있고 배달도 빨랐어요",
        "주차 공간 없음",
    )
    assert bleu([same], [same], "ko") == pytest.approx(100)
    assert 1 > rouge([near], [same], "ko")["rouge1"] > 0.6 > rouge([far], [same], "ko")["rouge1"]

    letters = sorted(set(same + near + far) - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(tmp_path)
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=48, num_hidden_layers=2, intermediate_size=32
    )
    transformers.BertModel(config).save_pretrained(tmp_path)
    assert bertscore([near], [same], str(tmp_path)) > bertscore([far], [same], str(tmp_path))


def test_a_questionnaire_is_blind_and_is_tallied(tmp_path):
    drafter = Drafter()
    answers = {
        name: [drafter.draft(dish, 4, 1, seed=seed) for dish in ("pho", "tacos", "curry", "naan")]
        for seed, name in enumerate(["alpha", "beta"])
    }
    write_questionnaire(answers, tmp_path)
    rows, key = (read_table(tmp_path / name).to_pylist() for name in ("sheet.xlsx", "key.csv"))
    assert "alpha" not in str(rows)
    assert len({row["option"] for row in key if row["model"] == "alpha"}) == 2, "shuffled"

    def hand_in(marked):
        table = pa.Table.from_pylist(
            [row | {"grammar": mark} for row, mark in zip(rows, marked, strict=True)]
        )
        write_tables([table], table.schema, tmp_path / "filled.csv")
        return tally(tmp_path / "key.csv", [tmp_path / "filled.csv"])

    alpha, beta = hand_in(["X " * (row["model"] == "beta") for row in key])
    assert (alpha["grammar"], beta["grammar"], beta["picks"]) == (0, 1, 4)
    with pytest.raises(AftertasteError, match="question 1, grammar: mark one option"):
        hand_in(["x"] * len(rows))
