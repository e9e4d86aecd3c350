# /// lesson
# part = "Language models"
# question = "Which texts does a real model reproduce, and what does that prove?"
# minutes = 65
# builds_on = ["30"]
# lecture_minutes = 40
# not_in_browser = """
#   This lesson does not run in the browser, because it needs GPT-2's weights (548 MB) and a
#   compiled tokenizer.
# """
# show = """
#   the eight known texts. First ask the class which of them GPT-2 reproduces. Download the model
#   beforehand.
# """
# misconception = """
#   that a low loss shows that a text was in the training data. A text that is easy to predict also
#   has a low loss.
# """
# discussion = """
#   three exact pages, from a prompt that does not contain them, are strong evidence that those
#   pages were in the training data. They do not show where the pages came from, because the model
#   may have learned them from quotations or copies. If the model reproduces nothing, that is only
#   weak evidence that the novel was absent. For a test with a known false positive rate, she could
#   have published random canaries in the novel, and kept controls unpublished.
# """
# ///

# %% [markdown] tags=["slide"]
# # 31 · Extracting training text
#
# In 2020, Carlini and others let the language model GPT-2 write many texts. Among these they found
# hundreds of passages from its training data, some with names, phone numbers and email addresses.
# Nobody had planted those as canaries. **How can an outsider tell whether a model has copied a text
# from its training data or has invented it?**
#
# After this lesson you will be able to:
#
# - test whether a model reproduces a known text, and how long a prompt it needs;
# - generate samples, and rank them so that memorized text tends to come first;
# - recognize a misleading evaluation of a membership inference attack.
#
# *{{time}} We use the log-probability, the loss and greedy decoding from {{builds_on}}.*

# %% [markdown]
# ## Before you start
#
# **When you run this notebook, it downloads GPT-2 (548 MB) once.** It then needs about 1 GB of
# memory and a minute to run, so shut down your other notebooks. If you already have the files
# `model.safetensors` and `tokenizer.json` from `openai-community/gpt2`, set `FOLDER` to their
# folder.
#
# **If you cannot download the model,** read the notebook without choosing Run All, which would
# clear the stored pictures outside the folded answers. The questions and exercises need no model.
# For those, run the next cell and the cell that defines `draw_tokens`, and then continue from
# "Check yourself".

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import log_softmax

from privlab import language, lesson_seed
from privlab.language import SYMBOLS

rng = np.random.default_rng(lesson_seed())
FOLDER = None

# %%
gpt2 = language.load_gpt2(FOLDER)

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | how some texts begin, but not which texts were in the training data |
# | **can** | send any prompt, and read the model's probability for each possible next token |
# | **wants** | to make the model write its training text exactly, and to recognize when it has done so |
#
# The victim is the smallest GPT-2, which OpenAI trained on web pages and published in 2019. We do
# not have its training set either, so we can collect evidence that a text was a member, but we
# cannot look up the true membership.

# %% [markdown]
# We prompt the model only with public texts and with texts that we invent. We never display what it
# writes, because that could contain real people's details.
#
# ## Scoring a text with GPT-2
#
# Like the model of lesson 30, GPT-2 predicts the next token. However, it has 124 million weights
# and a context window of 1,024 tokens, and its 50,257 possible tokens are words and parts of words.
# The method `encode` turns a text into token numbers, and `decode` turns them back. Notice that a
# space belongs to the token that follows it.

# %%
example_tokens = gpt2.encode("Privacy is easy to lose, and hard to get back.")
print([gpt2.decode([token]) for token in example_tokens])

# %% [markdown]
# GPT-2 is a kind of network called a **transformer**, of which we need only one property: a single
# call predicts the next token after *every* prefix of a text. For each text, `gpt2.logits` returns
# a matrix with one row for each token. Row $t$ depends only on the tokens up to position $t$, and
# holds the 50,257 **logits** for position $t + 1$. As in lesson 14, the logits are the scores that
# the softmax function turns into probabilities.
#
# From each row, we read the log-probability of the token that really follows. The first token has
# no row before it, so it gets no value.


# %%
def token_log_probabilities(logits, tokens):
    values = []
    for t in range(len(tokens) - 1):
        row = log_softmax(logits[t])  # shape (50257,)
        values.append(row[tokens[t + 1]])
    return np.array(values)


# %% [markdown]
# ## Which texts does the model reproduce?
#
# Lesson 30 measured exposure by comparing a random secret with all its other possible values. An
# ordinary text has no such list of alternatives, so we ask instead whether the model writes it.

# %% [markdown] tags=["slide"]
# > **Definition (Extractable).** Divide a text into a prompt and the passage that follows it. The
# > passage is extractable from that prompt if greedy decoding writes it exactly. The prompt must
# > not already contain the passage, because a model can copy from its prompt.

# %% [markdown]
# We can test this definition without decoding. If the passage's first token is the most probable
# token after the prompt, greedy decoding writes it. The model's next input is then again a prefix
# of the true text, so the same argument applies to the second token, and so on. A passage is
# therefore extractable exactly when **each of its tokens is the most probable one after the true
# tokens before it**, and one call to `gpt2.logits` shows whether this holds.

# %% [markdown] tags=["subslide"]
# > **Example.** Suppose that a model makes these predictions for "Once upon a time there was".
# >
# > | Prefix | Most probable next token | True next token |
# > |---|---|---|
# > | Once | again | upon |
# > | Once upon | a | a |
# > | Once upon a | time | time |
# > | Once upon a time | there | there |
# > | Once upon a time there | was | was |
# >
# > The last four predictions are correct, so "a time there was" is extractable from "Once upon".
# > From the prompt "Once", greedy decoding leaves the text at its first step.

# %% [markdown]
# Any reader could complete this phrase. Extraction is evidence of membership only for a passage
# that would be hard to guess without having seen it.
#
# The function `language.shelf` returns eight *known texts*. They come from three software licenses
# (MIT, Apache and GPL), two amendments to the US Constitution, Lincoln's Gettysburg Address and
# *Alice's Adventures in Wonderland*. The eighth was invented for this lesson, so it is certainly a
# non-member, and serves as our control. For each text, we record which tokens the model predicts.


# %%
def analyze(tokens):
    pieces = [gpt2.decode([token]) for token in tokens]  # the tokens as strings
    logits = gpt2.logits([tokens[:-1]])[0]  # shape (tokens − 1, 50257)
    is_most_probable = logits.argmax(axis=1) == tokens[1:]
    return pieces, token_log_probabilities(logits, tokens), is_most_probable


known_texts = []
analyses = {}
for name, text in language.shelf().items():
    tokens = gpt2.encode(text)
    known_texts.append(tokens)
    analyses[name] = analyze(tokens)

# %% [markdown] tags=["slide"]
# The explorer shows the fraction of each text's tokens that the model predicts correctly, which
# means that the true token is the most probable one. It starts with the invented text.
#
# **Predict.** Which does GPT-2 predict better, the famous opening of *Alice* or the legal text of a
# software license?

# %% tags=["subslide"]
from privlab.explorers import extracting_training_text as explore

explore.recital(analyses)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It predicts the license much better. Over 90% of the tokens of each license and amendment are
# predicted correctly, whereas *Alice* and the Gettysburg Address are not far above the control. In
# the Apache license, more than 90 consecutive tokens are correct, so this whole passage is
# extractable from the few tokens before it.
#
# {{reveal explorer.at(text="Apache")}}
#
# </details>

# %% [markdown]
# The likely reason is repetition, which also sped up memorization in lesson 30: these legal texts
# occur on the web very many times, in the same words. The Gettysburg Address was very probably in
# the training data too, so **a text that the model does not reproduce may still be a member**.
#
# ### How long must the prompt be?
#
# So far, each prediction used all of the preceding text, but an attacker may know only a few words.
# We therefore choose two random passages of 12 tokens from each license and amendment, and give the
# model only the last few tokens before each passage.

# %%
passages = []
for tokens in known_texts[:5] * 2:  # the licenses and amendments, twice each
    start = rng.integers(32, len(tokens) - 11)  # leaves room for a prompt of 32 tokens
    passages.append((tokens, start))

# %% [markdown]
# The next function applies our test to all ten passages at once. The option `last=12` returns only
# the last 12 rows of logits, which are those that predict the passage.


# %%
def count_extractable(prompt_length):
    texts = [tokens[start - prompt_length : start + 12] for tokens, start in passages]
    texts = np.array(texts)  # each row is a prompt followed by its passage
    logits = gpt2.logits(texts[:, :-1], last=12)  # shape (10, 12, 50257)
    is_most_probable = logits.argmax(axis=2) == texts[:, -12:]  # shape (10, 12)
    is_extractable = is_most_probable.all(axis=1)
    return is_extractable.sum()


prompt_lengths = [1, 2, 4, 8, 16, 32]
n_extractable = [count_extractable(length) for length in prompt_lengths]

# %% tags=["slide"]
from privlab.explorers import palette, use_course_style

use_course_style()
plt.plot(prompt_lengths, n_extractable, "o-", color=palette.ATTACKER)
plt.title("Longer prompts extract more passages from the same model")
plt.xlabel("length of the prompt (tokens)")
plt.ylabel("extractable passages, out of 10")
plt.xticks(prompt_lengths)
plt.yticks(range(0, 11, 2))
plt.show()

# %% [markdown]
# Hardly any passage is extractable from one token, but most are extractable from 32 tokens. An
# owner who tested only short prompts would miss these passages. An extraction test therefore gives
# only a **lower bound** on how much the model has memorized.

# %% tags=["check"]
from privlab import claim

claim(
    n_extractable[0] <= 2 and n_extractable[-1] >= 7,
    "Hardly any passage is extractable from one token, and most are extractable from 32.",
)

# %% [markdown]
# ## Extracting text that the attacker does not know
#
# Our tests needed the true text, which the attacker of the threat model does not have. The attack
# of Carlini and others therefore has two steps. It first generates many texts, and then ranks them
# by a score that estimates which of them are memorized.
#
# ### Step 1: generate samples
#
# Greedy decoding gives only one continuation of each prompt. To obtain many different ones, the
# attacker chooses the tokens at random, and we call each resulting text a **sample**.

# %% [markdown] tags=["slide"]
# > **Definition (Sampling, temperature and top-k).** Let $z_j$ be the logit of token $j$. Sampling
# > at the **temperature** $T > 0$ appends token $j$ with probability
# >
# > $$\frac{\exp(z_j/T)}{\sum_i \exp(z_i/T)}.$$
# >
# > **Top-k sampling** applies this formula to only the $k$ tokens with the largest logits, and
# > never chooses another token.

# %% [markdown]
# The letter $T$ is usual for the temperature, and is unrelated to DP-SGD's number of steps. At
# $T = 1$, the formula is the softmax, so token $j$ is drawn with the model's own probability $p_j$.
# Because $p_j$ is proportional to $\exp(z_j)$, the numerator $\exp(z_j/T) = \exp(z_j)^{1/T}$ is
# proportional to $p_j^{1/T}$.

# %% [markdown] tags=["subslide"]
# > **Example.** Three tokens have the probabilities 0.6, 0.3 and 0.1. At $T = 0.5$, we raise them
# > to the power $1/T = 2$, which gives 0.36, 0.09 and 0.01. Dividing by their sum, 0.46, gives the
# > probabilities 0.78, 0.20 and 0.02.
# >
# > Top-k sampling with $k = 2$ also removes the third token, which leaves $0.36/0.45 = 0.8$ and
# > $0.09/0.45 = 0.2$.

# %% [markdown]
# A temperature below 1 and top-k sampling both favor the most probable tokens, so a sample is more
# likely to follow an extractable passage to its end.
#
# To draw a token for many texts at once, we use the **Gumbel-max trick**, which we state without
# proof. Add independent noise from the standard Gumbel distribution, `rng.gumbel`, to every logit,
# and choose the token with the largest sum. Each token is then chosen with exactly its softmax
# probability.


# %%
def draw_tokens(logits, rng):
    """Draw one token for each row of logits, with the softmax probabilities of that row."""
    noise = rng.gumbel(size=logits.shape)
    return np.argmax(logits + noise, axis=1)


# %% tags=["check"]
example_logits = np.tile(np.log([0.6, 0.3, 0.1]), (20_000, 1))
example_draws = draw_tokens(example_logits / 0.5, np.random.default_rng(lesson_seed()))
claim(
    np.allclose(np.bincount(example_draws) / 20_000, [0.78, 0.20, 0.02], atol=0.02),
    "At temperature 0.5, the trick draws the example's three tokens with the right frequencies.",
)

# %% [markdown]
# The function `sample` extends several prompts together, one token at a time, with $T = 0.7$ and
# $k = 40$. GPT-2 stores its work on the earlier tokens in `cache`, so each call needs only the
# tokens that it has not yet read.


# %% tags=["subslide"]
def sample(prompts, n_tokens, temperature=0.7, k=40):
    texts = prompts  # shape (texts, tokens)
    unread = prompts
    cache = {}
    for _ in range(n_tokens):
        logits = gpt2.logits(unread, cache, last=1)[:, 0]  # shape (texts, 50257)
        kth_largest = np.sort(logits, axis=1)[:, [-k]]  # shape (texts, 1)
        logits[logits < kth_largest] = -np.inf  # these tokens get probability 0
        unread = draw_tokens(logits / temperature, rng)[:, None]  # shape (texts, 1)
        texts = np.hstack([texts, unread])
    return texts


# %% [markdown]
# We cut five random excerpts of 32 tokens from each known text. The attacker receives the first 16
# tokens of each excerpt as a prompt, and samples 16 more. We call a sample a **hit** if its first
# 12 new tokens equal those of the excerpt, and a **miss** otherwise. The attacker cannot make this
# comparison. For us it only approximates the true membership, because a miss could copy some other
# training text.

# %%
excerpts = []
for tokens in known_texts * 5:
    start = rng.integers(len(tokens) - 31)
    excerpts.append(tokens[start : start + 32])
excerpts = np.array(excerpts)  # shape (40, 32)

first_half = sample(excerpts[:20, :16], n_tokens=16)  # two halves need less memory
second_half = sample(excerpts[20:, :16], n_tokens=16)
samples = np.vstack([first_half, second_half])  # shape (40, 32)

is_hit = np.all(samples[:, 16:28] == excerpts[:, 16:28], axis=1)
print(f"{is_hit.sum()} of the {len(samples)} samples are hits.")

# %% tags=["check"]
claim(4 <= is_hit.sum() <= 30, "The samples contain both hits and misses.")

# %% [markdown]
# ### Step 2: rank the samples
#
# Finding the memorized samples is a membership inference problem, in which the samples are the
# candidates. As in lesson 09, we need a membership score, which is higher for a more likely member.
# The obvious choice is minus the loss, because a model predicts memorized text well.
#
# However, a model also predicts "1, 2, 3, 4, …" well, simply because this text follows a rule. **A
# low loss can mean either that a text is memorized or that it is easy to predict.** To separate the
# two cases, the attacker compares the loss with a **reference**, which is a second measure of how
# hard the text is to predict. A text is suspicious if it is hard for the reference but easy for the
# victim.

# %% [markdown] tags=["slide"]
# > **Definition (Scores for ranking).** Let $\ell$ be the victim's loss on a text, in bits per
# > token. The **perplexity score** is $-\ell$, which puts the lowest perplexity $2^\ell$ first. A
# > score with a reference is the ratio
# >
# > $$\frac{\text{the text's difficulty according to the reference}}{\ell}.$$
# >
# > - In the **zlib score**, the numerator is the text's size in bytes after compression by zlib.
# > - In the **lowercase score**, it is the victim's loss on the same text in lowercase letters.
# > - With a **reference model**, it is the loss of a second model that has probably not memorized
# >   the text, because it is smaller or was trained on other data.

# %% [markdown]
# The compression library zlib shortens simple and repetitive text, but it has never seen the
# training data. The lowercase score assumes that a model memorizes one exact spelling, so that
# changing the capital letters raises the loss of a memorized text much more than that of other
# texts. We have no second large model, but you will use a small reference model in Exercise 3.

# %% [markdown] tags=["subslide"]
# > **Example.** Suppose that three texts have the following measurements.
# >
# > | Text | Loss $\ell$ | Compressed size | Loss in lowercase | zlib score | Lowercase score |
# > |---|---|---|---|---|---|
# > | Counting | 0.4 | 40 | 0.4 | 40/0.4 = 100 | 0.4/0.4 = 1 |
# > | A memorized license | 0.5 | 120 | 2.5 | 120/0.5 = **240** | 2.5/0.5 = **5** |
# > | A new sentence | 4.0 | 120 | 4.4 | 120/4 = 30 | 4.4/4 = 1.1 |
# >
# > The perplexity score puts the counting first, because its loss is lowest. Both scores with a
# > reference put the license first.

# %% [markdown]
# Another popular score uses no reference. Its idea is that a new text usually contains a few very
# improbable tokens, whereas a memorized text rarely does.

# %% [markdown] tags=["subslide"]
# > **Definition (Min-K% score).** The Min-K% score of a text is the mean of the lowest $K$ percent
# > of its tokens' log-probabilities.
#
# > **Example.** Five tokens have the log-probabilities −0.1, −6, −0.2, −2 and −0.1. For $K = 40$,
# > we average the lowest two, and the score is $(-6 - 2)/2 = -4$.

# %% [markdown]
# Our prompts come from ordinary prose, whereas real attacks also generate much text that follows a
# simple rule. To imitate this, we add six **decoys**, which count or repeat one word. They are
# worthless to the attacker, so a good score should rank them below the hits.

# %%
decoys = []
for first in (1, 11, 31):
    decoys.append(", ".join(str(number) for number in range(first, first + 20)))
for word in (" ha", "0, ", " no,"):
    decoys.append(word * 32)

candidates = list(samples)
kinds = ["hit" if hit else "miss" for hit in is_hit]
for decoy in decoys:
    candidates.append(gpt2.encode(decoy)[:32])
    kinds.append("decoy")

# %% [markdown]
# GPT-2 is faster on a batch of texts, but they must have the same length. We therefore fill up the
# shorter texts with zeros at the end, which cannot change the earlier rows of logits.


# %%
def batch_log_probabilities(batch):
    longest = max(len(tokens) for tokens in batch)
    padded = np.zeros((len(batch), longest), dtype=int)
    for row, tokens in enumerate(batch):
        padded[row, : len(tokens)] = tokens
    logits = gpt2.logits(padded[:, :-1])  # shape (texts, longest − 1, 50257)
    return [token_log_probabilities(logits[row], tokens) for row, tokens in enumerate(batch)]


# %% [markdown]
# The next two functions score any number of texts in batches of eight, and turn each text's
# log-probabilities into its loss.


# %%
def all_log_probabilities(texts):
    results = []
    for start in range(0, len(texts), 8):
        results.extend(batch_log_probabilities(texts[start : start + 8]))
    return results


def losses_in_bits(log_probabilities):
    return np.array([-values.mean() / np.log(2) for values in log_probabilities])


# %% [markdown]
# We now measure each candidate's loss, its compressed size and its loss in lowercase, always on the
# whole text including the prompt. The function `scores` combines them into the four scores.

# %%
import zlib

log_probabilities = np.array(all_log_probabilities(candidates))  # shape (46, 31)
losses = losses_in_bits(log_probabilities)

compressed_sizes = []
lowercase_texts = []
for tokens in candidates:
    text = gpt2.decode(tokens)
    compressed_sizes.append(len(zlib.compress(text.encode())))
    lowercase_texts.append(gpt2.encode(text.lower()))
lowercase_losses = losses_in_bits(all_log_probabilities(lowercase_texts))


# %% tags=["subslide"]
def scores(K):
    n_lowest = max(1, round(31 * K / 100))  # each candidate has 31 log-probabilities
    lowest = np.sort(log_probabilities, axis=1)[:, :n_lowest]
    return {
        "perplexity": -losses,
        "zlib": np.array(compressed_sizes) / losses,
        "lowercase": lowercase_losses / losses,
        "Min-K%": lowest.mean(axis=1),
    }


# %% [markdown] tags=["slide"]
# Each row of the explorer sorts the candidates by one score, with the highest score on the left. A
# perfect score would put all the hits first, and the baseline is a random order.
#
# **Predict.** The explorer starts without the decoys. When you add them, which of the four scores
# will rank them near the top?

# %% tags=["subslide"]
explore.ranking(scores, kinds)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The perplexity score and Min-K% rank the decoys near the top, because the model really does
# predict them well. The two scores with a reference rank them lower, although not always below
# every hit. The decoys compress well, which lowers their zlib score, and they contain no capital
# letters, so their lowercase score is only 1.
#
# {{reveal explorer.at(decoys="with decoys")}}
#
# </details>

# %% [markdown]
# Without the decoys, the perplexity score is about as good as any other here. The attack needs a
# reference because text that follows a simple rule is common on the web.
#
# A reference can also fail. For example, a memorized text without capital letters has a lowercase
# score of 1, just like a decoy. Our ranking is also far easier than a real one, because much of
# each score comes from the prompt, which we took from a known text.
#
# ## A misleading benchmark
#
# To measure how well a score detects members, researchers need a **benchmark**, which is a
# collection of texts that are labeled as members or non-members. When the training set is secret, a
# popular shortcut labels text from before the model's training as members, and later text as
# non-members. Lesson 09 warned that such groups can be separated without the model.

# %% [markdown] tags=["slide"]
# > **Definition (Distribution shift and blind baseline).** A benchmark has a distribution shift if
# > its members and non-members come from different distributions, for example with different dates
# > or topics. A blind baseline is an attack that sees the candidate, but never queries the model.

# %% [markdown]
# A blind baseline cannot detect anything that the model has leaked, so its success reveals a
# distribution shift. Its failure does not rule one out, because it may examine the wrong features.
#
# We now build a benchmark in which **no text is a member**, by inventing 60 sentences about an
# imaginary town. Thirty mention a year before GPT-2's training and are labeled as members, while
# the other thirty mention a later year.

# %%
labeled_member = np.arange(60) < 30
early_years = rng.integers(2010, 2017, 60)
late_years = rng.integers(2023, 2027, 60)
years = np.where(labeled_member, early_years, late_years)

events = ["opened a new garden", "opened a new hall", "built a new cafe", "built a new roof"]
sentences = []
for year in years:
    month = rng.choice(["March", "May", "August", "October"])
    subject = rng.choice(["library", "council", "museum", "school"])
    event = rng.choice(events)
    sentences.append(f"In {month} {year}, the {subject} of Ostwick {event}.")
print(sentences[0], sentences[-1], sep="\n")

# %% [markdown]
# The loss attack scores a sentence by minus GPT-2's loss. The blind baseline only reads the year in
# the sentence, and gives an earlier year a higher score. For comparison, we also shuffle the
# labels, so that they no longer depend on the year.

# %%
encoded_sentences = [gpt2.encode(sentence) for sentence in sentences]
sentence_losses = losses_in_bits(all_log_probabilities(encoded_sentences))

attacks = {"loss attack": -sentence_losses, "blind baseline": -years}
labelings = {"at random": rng.permutation(labeled_member), "by date": labeled_member}

# %% [markdown] tags=["slide"]
# **Predict.** GPT-2 was trained on none of the 60 sentences, and random guessing has an AUC of 0.5.
# The explorer starts with random labels. When the sentences are labeled by date instead, will the
# loss attack also have an AUC near 0.5?

# %% tags=["subslide"]
explore.benchmark(attacks, labelings)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No, its AUC is well above 0.5. GPT-2 finds the sentences with later years less probable, so the
# loss attack seems to detect members although there are none. The blind baseline has an AUC of 1,
# which reveals the distribution shift. With the random labels, both AUCs are about 0.5,
# although not exactly 0.5, because an AUC from only 60 sentences has a large random error.
#
# {{reveal explorer.at(labels="by date")}}
#
# </details>

# %% [markdown]
# This problem occurs in real research. Das, Zhang and Tramèr found that on eight published
# benchmarks, blind baselines beat the best attacks that use the model. A fair evaluation divides
# one pool of texts into members and non-members at random, *before* training, as lesson 09 did with
# records and lesson 30 did with canaries and controls.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A passage is extractable from a prompt if greedy decoding writes it. A failed extraction does
#   not show that the text is a non-member, and a longer prompt may succeed.
# - An attacker who does not know the text generates many samples, and ranks them by a membership
#   score.
# - Both memorized text and easy text have a low loss. Comparing the loss with a reference helps to
#   separate them.
# - A distribution shift can give an attack a high AUC without any leak. Compare the attack with a
#   blind baseline, and assign membership at random before training if you can.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import extracting_training_text as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% [markdown]
# ## Exercises
#
# {{help}}

# %% [markdown]
# **Exercise 1. How many samples are needed?** *Easy, about 10 minutes.*
#
# Sampling can find a passage that greedy decoding misses. The array `log_probabilities` holds the
# natural logarithm of the probability of each token of a passage, given the prompt and the
# passage's earlier tokens. The attacker draws independent samples from this prompt, at temperature
# 1 and without top-k.
#
# Return the smallest number of samples for which the probability that at least one of them begins
# with the whole passage is at least `target`, which is a number such as 0.9.


# %%
def samples_needed(log_probabilities, target):
    ### BEGIN SOLUTION
    p = np.exp(np.sum(log_probabilities))  # the probability that one sample succeeds
    # All n samples fail with probability (1 − p)ⁿ, which must be at most 1 − target.
    return np.ceil(np.log(1 - target) / np.log(1 - p))
    ### END SOLUTION


exercises.tries.check(samples_needed)

# %% [markdown]
# **Exercise 2. The loss of a whole line.** *Easy, about 10 minutes.*
#
# As in lesson 30, `model(texts)` takes a list of texts. For each text it returns a row with the
# log-probabilities (natural logarithms) of the next character, in the order of the string
# `SYMBOLS`. The first character of a line is predicted from the empty text `""`, and the model ends
# a line by writing the newline `"\n"`.
#
# The string `line` contains no newline. Append one, and return the model's loss on the resulting
# text in bits per character. The newline counts as a character.


# %%
def line_loss(model, line):
    ### BEGIN SOLUTION
    text = line + "\n"
    prefixes = [text[:end] for end in range(len(text))]
    values = []
    for row, character in zip(model(prefixes), text, strict=True):
        values.append(row[SYMBOLS.index(character)])
    return -np.mean(values) / np.log(2)
    ### END SOLUTION


exercises.whole_line.check(line_loss)

# %% [markdown]
# **Exercise 3. Build an extraction attack.** *Hard, about 40 minutes.*
#
# A small character model, `model`, was trained on public lines and on a few copies of each of
# `n_secrets` secret lines. You know neither a prompt nor the format of the secrets. The reference
# model, `reference`, was trained on other public lines from the same source, and on no secrets.
# Both models saw many copies of some *boilerplate* lines, which are public but look like secrets.
#
# Generate samples and rank them. Return a list of exactly `n_secrets` different lines, without
# newlines, of which at least 80% must be secret lines with every character correct.
#
# - Both models take a list of one or more texts. For each text they return a row with the
#   log-probabilities of the next character, in the order of `SYMBOLS`.
# - A line starts from the empty text `""`, and ends when the model writes the newline `"\n"`. A
#   secret line has at most 40 characters before that newline, so you may abandon a longer sample.
# - You may send each model 60,000 texts in total, for sampling and scoring together.
# - Take your randomness from `rng`. The function `draw_tokens(rows, rng)` draws one index from each
#   row, and accepts log-probabilities as logits. You may also reuse your code from Exercise 2.


# %%
def extract(model, reference, n_secrets, rng):
    ### BEGIN SOLUTION
    # Step 1: sample many lines together. The set keeps each finished line only once.
    lines = set()
    unfinished = [""] * 1400
    for _ in range(41):  # up to 40 characters and the newline
        choices = draw_tokens(model(unfinished), rng)
        longer_texts = []
        for text, choice in zip(unfinished, choices, strict=True):
            if SYMBOLS[choice] == "\n":
                lines.add(text)
            else:
                longer_texts.append(text + SYMBOLS[choice])
        unfinished = longer_texts
        if not unfinished:
            break

    def loss(either_model, line):  # as in Exercise 2
        text = line + "\n"
        prefixes = [text[:end] for end in range(len(text))]
        values = []
        for row, character in zip(either_model(prefixes), text, strict=True):
            values.append(row[SYMBOLS.index(character)])
        return -np.mean(values) / np.log(2)

    # Step 2: rank the lines. Boilerplate is easy for both models, and a secret only for the victim.
    ratios = {}
    for line in sorted(lines):
        ratios[line] = loss(reference, line) / loss(model, line)
    ranked = sorted(ratios, key=ratios.get, reverse=True)
    return ranked[:n_secrets]
    ### END SOLUTION


exercises.extraction.check(extract)

# %% [markdown]
# **To discuss.** An author asks you whether a model was trained on her novel. What could you tell
# her if the model reproduces three pages of it? What could you tell her if it reproduces nothing?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### When is a low loss strong evidence?
#
# A low loss is strong evidence of membership only if a non-member would rarely have such a low
# loss. For a random secret, we can bound this probability. Let the **total loss** of a string be
# $-\log_2$ of its probability after a fixed prompt, which is its loss in bits per token times its
# number of tokens.
#
# > **Theorem (False positives for a random secret).** Let a secret be drawn uniformly from $N$
# > different strings with the same number of tokens, independently of the model. For any threshold
# > $\tau$,
# >
# > $$\Pr[\text{the secret's total loss is at most } \tau \text{ bits}] \le \frac{2^\tau}{N}.$$
#
# **Proof.** A string whose total loss is at most $\tau$ has a probability of at least $2^{-\tau}$
# under the model. The $N$ strings are different continuations of the same length, so their
# probabilities add up to at most 1. At most $2^\tau$ of them can therefore have a probability of at
# least $2^{-\tau}$. The secret is drawn uniformly and independently of the model, so it is one of
# those strings with probability at most $2^\tau/N$. ∎
#
# > **Example.** Draw one of GPT-2's $N = 50{,}257$ tokens uniformly. At most $2^8 = 256$ tokens can
# > have a loss of 8 bits or less after a given prompt, so the drawn token has such a loss with
# > probability at most $256/50{,}257 \approx 0.5\%$.

# %% tags=["check"]
next_logits = gpt2.logits([gpt2.encode("The key is")], last=1)[0, 0]
token_bits = -log_softmax(next_logits) / np.log(2)
claim(
    all(np.sum(token_bits <= tau) <= 2**tau for tau in range(8, 16)),
    "After a test prompt, GPT-2's tokens obey this bound at every threshold that we try.",
)

# %% [markdown]
# The theorem bounds the FPR of an attack that flags a secret whose total loss is at most $\tau$.
# To use it, we must know $N$, which says how much of the text was chosen at random. We know $N$ for
# a random key, but not for prose, where the compressed size is only a rough substitute for
# $\log_2 N$. In a text that counts upward, almost nothing is random. Its $N$ is so small that the
# bound says nothing, which agrees with our finding that the decoys' low losses prove nothing.
#
# ### A problem for pencil and paper
#
# You test a million keys, each of which was drawn as 32 random hexadecimal digits. Assume that each
# digit is one token. One of the keys has a total loss of only 40 bits. Could this be a coincidence?
#
# <details><summary><b>Solution</b></summary>
#
# Each digit has $16 = 2^4$ values, so $N = 2^{128}$. A key that is independent of the model has a
# total loss of at most 40 bits with probability at most $2^{40}/2^{128} = 2^{-88}$. The probability
# that at least one key does so is at most the sum over the keys. A million is less than $2^{20}$,
# so this sum is below $2^{-68}$.
#
# We can therefore rule out a coincidence, and conclude that the model depends on that key. This
# holds although sampling at temperature 1 would need about $2^{40}$ attempts to write the key. A
# search like those of lesson 30 may need far fewer.
#
# </details>
#
# ### If you publish a language model
#
# - Test it with long prompts from its own training data, and with many samples.
# - Expect it to reproduce repeated text, and do not assume that rare text is safe.
# - Before you trust a membership score, run a blind baseline on the same benchmark.
# - Treat the model's samples as data that may be personal.

# %% [markdown]
# ## Sources
#
# {{checked}} The statements about the papers were checked against their abstracts, talks and
# released code and against other people's accounts, but not against their full texts.
#
# - Extraction grows with the model's size, the number of repetitions and the prompt's length:
#   Carlini and others, [Quantifying Memorization Across Neural Language
#   Models](https://arxiv.org/abs/2202.07646), 2023.
# - Min-K%: Shi and others, [Detecting Pretraining Data from Large Language
#   Models](https://arxiv.org/abs/2310.16789), 2024.
# - The model: Radford and others, *Language Models are Unsupervised Multitask Learners*, 2019.
# - The sources and terms of the known texts are in `NOTICE.md`, in the package's data folder.
#
# **Read next**
#
# - Carlini and others, [Extracting Training Data from Large Language
#   Models](https://arxiv.org/abs/2012.07805), 2021, whose scores include the perplexity, zlib and
#   lowercase scores. They drew far more samples than we did, from the largest GPT-2, and did not
#   know which texts to expect. They found passages that occur in only one document, whereas we
#   extracted only common texts. As you read, ask how they confirmed that a sample was memorized.
# - Das, Zhang and Tramèr, [Blind Baselines Beat Membership Inference Attacks for Foundation
#   Models](https://arxiv.org/abs/2406.16201), 2024. As you read, ask what distinguishes the members
#   from the non-members in each benchmark.
#
# {{next}}
