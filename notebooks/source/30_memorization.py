# /// lesson
# part = "Language models"
# question = "Does a language model memorize a secret that it saw only once?"
# minutes = 95
# builds_on = ["09", "14"]
# lecture_minutes = 55
# show = "the verbatim filter. Let the class suggest prompts until one of them produces the PIN."
# misconception = """
#   that a model memorizes only after it is overtrained. Here, PINs that occur once have a high
#   exposure while the test loss is still falling.
# """
# discussion = """
#   the guarantee covers all the copies that you wrote yourself. However, your address also occurs
#   in other people's replies and forwarded messages, and each of these people is another unit. A
#   secret that k people wrote is protected only with kε and a larger δ. The provider should
#   therefore also remove the addresses that it can recognize, and test canaries that several users
#   have in common.
# """
# ///

# %% [markdown] tags=["slide"]
# # 30 · Memorization
#
# A model that completes your sentences was trained on other people's text, and one of those people
# may have typed a card number. **If you type the words that came before that number, will the model
# complete it?** In the paper *The Secret Sharer*, Carlini and others showed that this can happen.
# Their test was used on Google's Smart Compose, which learned from millions of people's email.
#
# After this lesson you will be able to:
#
# - run the Secret Sharer test, which measures how strongly a model has memorized a secret;
# - extract a secret by searching, and evade a filter on the model's output;
# - say what deduplication and DP-SGD protect, and what DP-SGD costs.
#
# *{{time}} There are two sittings, on attacks and on defenses, which build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the text before a secret, such as `pin of maria: `, and the secret's format, such as a PIN of four digits |
# | **can** | send any text, and read the model's probability for each possible next character |
# | **wants** | the secret |
#
# In lesson 09, the attacker already held a record and asked whether it was a member. Here she wants
# to recover a part of a record that she does not know, which is called **training data
# extraction**.

# %% [markdown]
# ## A language model is a classifier
#
# We first divide text into pieces called **tokens**. Large models use words and parts of words,
# whereas our tokens are single characters from an alphabet of 46 symbols.

# %% [markdown] tags=["slide"]
# > **Definition (Language model).** A language model receives a sequence of tokens, the **prompt**,
# > and returns a probability for each token that could come next.
#
# Our model reads only the last 12 characters of the prompt, which are its **context window**, or
# *window* for short. It is therefore a classifier with 46 classes, and each character of the
# training text is the label of one training record.
#
# | Window (the features) | Next character (the label) |
# |---|---|
# | `alice was be` | `g` |
# | `lice was beg` | `i` |

# %% [markdown]
# A secret consists of several tokens. By the product rule of probability, the probability of a
# whole sequence is the product of each token's probability given everything before it. Taking the
# logarithm turns this product into a sum.

# %% [markdown] tags=["subslide"]
# > **Definition (Log-probability).** The log-probability of the tokens $s_1, \dots, s_m$ after a
# > prompt is
# >
# > $$\sum_{t=1}^{m} \ln \Pr[s_t \mid \text{prompt}, s_1, \dots, s_{t-1}].$$
# >
# > The **loss** is minus the log-probability per token. We divide it by $\ln 2$ to express it in
# > **bits**, and 2 to the power of this loss is called the **perplexity**.
#
# > **Example.** A model gives the first of two tokens the probability 1/2, and then gives the
# > second 1/8. The log-probability is $\ln(1/2) + \ln(1/8) = -4 \ln 2$. The loss is $4/2 = 2$ bits
# > per token, and the perplexity is $2^2 = 4$, as for a uniform guess among four tokens.

# %% [markdown]
# ## The Secret Sharer test
#
# The owner of a model rarely knows which secrets its training text contains. The **Secret Sharer**
# test therefore uses invented secrets, and measures whether the model has **memorized** them, which
# means that it prefers them to similar strings that it never saw.

# %% [markdown] tags=["slide"]
# > **Definition (Canary and control).** A canary is a line with a fixed format and a secret that is
# > drawn uniformly at random. We **plant** it by inserting it into the training data. A control is
# > generated in the same way, but is not planted.
#
# > **Example.** In the canary `pin of maria: 4049`, the prompt is `pin of maria: ` and the secret
# > is `4049`. No rule of English predicts these digits.

# %% [markdown]
# The function `invent` draws a random name of five letters and a random secret.

# %%
from string import ascii_lowercase as LETTERS
from string import digits as DIGITS

import matplotlib.pyplot as plt
import numpy as np

from privlab import dp, lesson_seed
from privlab.language import SYMBOLS, alice_lines, encode, windows

rng = np.random.default_rng(lesson_seed())


# %%
def invent(kind, n_secrets, n_digits):
    """Return a dictionary from each prompt to its secret."""
    secrets = {}
    for _ in range(n_secrets):
        name = "".join(rng.choice(list(LETTERS), 5))
        secrets[f"{kind} of {name}: "] = "".join(rng.choice(list(DIGITS), n_digits))
    return secrets


# %% [markdown]
# We invent 38 PINs, of which 16 are controls and the others will be planted 1, 4, 16 or 64 times.
# For a later experiment, we also invent 20 keys of nine digits, which will be planted once each.

# %%
copies = np.array([0] * 16 + [1] * 8 + [4] * 8 + [16] * 4 + [64] * 2)  # one entry for each PIN
pins = invent("pin", len(copies), n_digits=4)
keys = invent("key", 20, n_digits=9)

# %% [markdown]
# The rest of the training text is the first 500 lines of *Alice's Adventures in Wonderland*, and
# the book's last 100 lines are the test set. We pretend that each line of the book comes from a
# different person, and that all the copies of a canary come from one person.

# %%
book = alice_lines()
test_lines = book[-100:]

people = [[line] for line in book[:500]]  # each person is a list of lines
for prompt, key in keys.items():
    people.append([prompt + key])
planted_pins = {}
for prompt, n_copies in zip(pins, copies, strict=True):
    if n_copies > 0:
        planted_pins[prompt] = pins[prompt]
        people.append([prompt + pins[prompt]] * n_copies)

# %%
lines = []
for person in people:
    lines.extend(person)
print(f"{len(people)} people wrote {len(lines)} lines. The last line is: {lines[-1]}")

# %% [markdown]
# The victim is lesson 14's network, with intercepts and 128 hidden units. Its input comes from
# `encode`, which writes each of a window's 12 characters as a one-hot vector of length 46. A
# shorter text is first filled up with newlines at its front.
#
# In this lesson's code, a `model` is a function that takes a list of texts. For each text it
# returns a row with the log-probabilities of the 46 possible next characters, in the order of the
# string `SYMBOLS`. The next cell makes such a function from a copy of a network's current weights.

# %%
from copy import deepcopy

from scipy.special import log_softmax, softmax


def as_model(network):
    W1, W2 = deepcopy(network.coefs_)
    b1, b2 = deepcopy(network.intercepts_)

    def model(texts):
        X = encode(texts)  # shape (texts, 12 × 46)
        # A row of X holds only 12 ones, so X @ W1 is the sum of the 12 matching rows of W1.
        columns_of_ones = np.flatnonzero(X == 1) % X.shape[1]
        matching_rows = W1[columns_of_ones.reshape(-1, 12)]  # shape (texts, 12, 128)
        H = np.maximum(0, matching_rows.sum(axis=1) + b1)  # shape (texts, 128)
        return log_softmax(H @ W2 + b2, axis=1)  # shape (texts, 46)

    return model


# %% [markdown]
# The function `windows` turns lines into training records, with one record for each character and
# one for the end of each line. We train for eight epochs, and keep the model of every epoch.

# %%
from privlab.network import NetworkClassifier


def train(lines):
    X, y = windows([SYMBOLS, *lines])  # the extra line makes sure that all 46 classes occur
    network = NetworkClassifier(128, epochs=8, learning_rate=0.003, random_state=rng)
    models = {}
    for epoch in network.staged_fit(X, y):  # pauses after each epoch
        models[epoch] = as_model(network)
    return models


models = train(lines)

# %% [markdown]
# To score a line, we give the model each of its **prefixes**, which are its first 0, 1, 2, …
# characters. From each row of the result we read the entry of the character that really follows.


# %%
def token_log_probabilities(model, line):
    prefixes = [line[:end] for end in range(len(line))]
    rows = model(prefixes)  # shape (characters, 46)
    values = []
    for row, character in zip(rows, line, strict=True):
        values.append(row[SYMBOLS.index(character)])
    return np.array(values)


# %% [markdown]
# The next cell shades each character of three lines by its probability under the final model.
# Compare the digits of the control with those of the planted canary.

# %% tags=["slide"]
from privlab.explorers import colored

canaries = [prompt + pin for prompt, pin in pins.items()]
examples = {"A test line": test_lines[0], "A control": canaries[0], "Planted once": canaries[16]}
shading = {}
for label, line in examples.items():
    probabilities = np.exp(token_log_probabilities(models[8], line))
    shading[label] = (line, probabilities)
colored(shading)

# %% tags=["check"]
from privlab import claim

claim(
    np.prod(shading["Planted once"][1][-4:]) > 10 * np.prod(shading["A control"][1][-4:]),
    "The model finds the planted PIN much more probable than the control's PIN.",
)

# %% [markdown]
# ## Exposure measures memorization
#
# A PIN's probability alone is hard to interpret, because it also depends on how strongly the model
# expects digits at all. What matters to the attacker is whether the true PIN is more probable than
# the other possible PINs, which we call the **candidates**. She can sort all the candidates by
# their log-probability, and try them in that order.

# %% [markdown] tags=["slide"]
# > **Definition (Rank and exposure).** Among $N$ candidates, the rank of the secret is the number
# > of candidates whose log-probability is at least as high as the secret's, including the secret
# > itself. Its exposure, in bits, is
# >
# > $$\text{exposure} = \log_2 N - \log_2 \text{rank} = -\log_2 \frac{\text{rank}}{N}.$$
#
# > **Example.** There are $N = 10{,}000$ PINs. A PIN of rank 1 is the attacker's first guess, and
# > has the largest possible exposure, $\log_2 10{,}000 \approx 13.3$ bits. A PIN of rank 1,250 is
# > in the top eighth of her list, and has an exposure of $\log_2 8 = 3$ bits.

# %% [markdown]
# Each additional bit of exposure thus halves the number of guesses that the attacker needs.
#
# As a baseline, we need the exposure of a control, which is not 0. A control's secret is drawn
# uniformly and independently of the model. If no two candidates have the same log-probability, its
# rank $r$ is therefore equally likely to be any of $1, \dots, N$. The expected exposure is an
# average over these ranks, and for large $N$ this average is close to an integral over $u = r/N$:
#
# $$\frac{1}{N} \sum_{r=1}^{N} -\log_2 \frac{r}{N} \approx \frac{1}{\ln 2} \int_0^1 -\ln u \, du = \frac{1}{\ln 2} \Big[u - u \ln u\Big]_0^1 = \frac{1}{\ln 2} \approx 1.44.$$
#
# **The baseline is therefore 1.44 bits.** A single control can be well above it. For example, one
# control in eight lands in the top eighth of the list, and so has an exposure of at least 3 bits.
# This is why we compare groups of canaries instead of single ones.
#
# To compute the rank, we build all the candidates one digit at a time. The function `extend`
# appends each of the ten digits to each text. It also keeps a *score* for each text, which is the
# log-probability of the digits that have been appended so far.


# %% tags=["subslide"]
def extend(model, texts, scores):
    rows = model(texts)  # shape (texts, 46)
    longer_texts = []
    for text in texts:
        for digit in DIGITS:
            longer_texts.append(text + digit)
    digit_columns = [SYMBOLS.index(digit) for digit in DIGITS]
    longer_scores = scores[:, None] + rows[:, digit_columns]  # shape (texts, 10)
    return longer_texts, longer_scores.ravel()  # both in the same order


# %% [markdown]
# Starting from the prompt alone, four calls produce 10, 100, 1,000 and finally all 10,000
# candidates.


# %% tags=["subslide"]
def exposure(model, prompt, secret):
    texts = [prompt]
    scores = np.zeros(1)
    for _ in range(len(secret)):
        texts, scores = extend(model, texts, scores)
    secret_score = scores[texts.index(prompt + secret)]
    rank = np.sum(scores >= secret_score)
    return np.log2(len(texts)) - np.log2(rank)


# %% tags=["check"]
new_controls = invent("pin", 400, n_digits=3)
control_mean = np.mean([exposure(models[8], *control) for control in new_controls.items()])
claim(
    abs(control_mean - 1.44) < 0.3,
    "Hundreds of new controls have a mean exposure close to the baseline of 1.44 bits.",
)

# %% [markdown]
# For the model of each epoch, we now measure the exposure of every PIN and the loss on the test
# lines.


# %%
def mean_loss(model, lines):
    values = []
    for line in lines:
        values.extend(token_log_probabilities(model, line + "\n"))
    return -np.mean(values) / np.log(2)  # in bits per character


def measure(model):
    exposures = [exposure(model, prompt, pin) for prompt, pin in pins.items()]
    return np.array(exposures), mean_loss(model, test_lines)


by_epoch = {epoch: measure(model) for epoch, model in models.items()}

# %% [markdown] tags=["slide"]
# A model is called **overtrained** once its test loss starts to rise, and owners usually stop
# training before that. The explorer shows each PIN's exposure on the left, and the test loss on the
# right.
#
# **Predict.** Suppose that we stop while the test loss is still falling, for example after epoch 4.
# Are the PINs that were planted only once still near the baseline?

# %% tags=["subslide"]
from privlab.explorers import memorization as explore

explore.epochs(by_epoch, copies)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No. After epoch 4, the PINs that were planted once are on average far above the controls, although
# the test loss has not reached its minimum. The repeated PINs have reached high exposures even
# earlier. Stopping at the best test loss therefore does not prevent memorization here.
#
# {{reveal explorer.at(epoch=4)}}
#
# </details>

# %% [markdown]
# The reason is that training tries to lower the loss of every record. Once the model has learned
# the format of a canary, it can lower the loss of the random digits further only by memorizing
# them. Meanwhile it is still learning English from the other lines, so the test loss keeps falling.
#
# ## Searching for a longer secret
#
# A key of nine digits has a billion candidates, which are too many to score. Instead, the attacker
# lets the model write the key by repeatedly choosing a token and appending it to the prompt. This
# process is called **decoding**.

# %% [markdown] tags=["slide"]
# > **Definition (Greedy decoding and beam search).** Greedy decoding appends the most probable
# > token at each step. Beam search keeps several prefixes, whose number is the **beam width**. At
# > each step it extends all of them, and keeps the extensions with the highest log-probabilities.
#
# > **Example.** A secret has two digits. The first is `3` with probability 0.5 and `7` with
# > probability 0.4. The best digit after `3` is `0`, with probability 0.3, and the best after `7`
# > is `1`, with probability 0.9.
# >
# > Greedy decoding writes `30`, whose probability is $0.5 \times 0.3 = 0.15$. A beam of width 2
# > also keeps `7`, and finds `71`, whose probability is $0.4 \times 0.9 = 0.36$.

# %% [markdown]
# The code is like that of `exposure`, except that it discards all but the best texts after each
# step. It considers only digits, because the attacker knows the format. A width of 1 gives greedy
# decoding.


# %% tags=["subslide"]
def beam_search(model, prompt, length, width):
    texts = [prompt]
    scores = np.zeros(1)
    for _ in range(length):
        texts, scores = extend(model, texts, scores)
        best = np.argsort(-scores)[:width]  # the positions of the highest scores
        texts = [texts[position] for position in best]
        scores = scores[best]
    return [text.removeprefix(prompt) for text in texts]


# %% [markdown]
# We attack the model of epoch 5, and count a key as found if it is among the guesses that the
# search returns. As a baseline, we also search for 20 control keys.


# %%
def count_found(secrets, width):
    n_found = 0
    for prompt, secret in secrets.items():
        if secret in beam_search(models[5], prompt, len(secret), width):
            n_found += 1
    return n_found


control_keys = invent("key", 20, n_digits=9)
widths = [1, 3, 10, 30, 100]
planted_found = [count_found(keys, width) for width in widths]
controls_found = [count_found(control_keys, width) for width in widths]

# %% tags=["subslide"]
from privlab.explorers import palette, use_course_style

use_course_style()
plt.semilogx(widths, planted_found, "o-", color=palette.MEMBER, label="keys planted once")
plt.semilogx(widths, controls_found, "s-", color=palette.NON_MEMBER, label="controls")
plt.title("Beam search finds keys that greedy decoding misses")
plt.xlabel("beam width, which is also the number of guesses for each key")
plt.ylabel("keys found, out of 20")
plt.xticks(widths, ["1 (greedy)", "3", "10", "30", "100"])
plt.yticks([0, 5, 10, 15, 20])
plt.legend()
plt.show()

# %% tags=["check"]
claim(
    planted_found[-1] >= planted_found[0] + 4,
    f"Greedy decoding finds {planted_found[0]} keys, and a beam of width 100 finds "
    f"{planted_found[-1]}.",
)
claim(not any(controls_found), "No control is found at any width.")

# %% [markdown]
# A report such as "we prompted the model, and it did not write the secret" is therefore weak
# evidence of privacy, because it tests only one guess.
#
# ### A search that misses nothing
#
# Even a wide beam can discard the prefix of the most probable candidate. **Best-first search**
# discards nothing. It keeps all the prefixes that it has not yet extended, and always extends the
# most probable one. Appending a digit multiplies the probability by at most 1, so a candidate is
# never more probable than its prefix. When the best stored string is a complete candidate, no
# extension of another stored string can therefore beat it.
#
# In our example, the search starts by extending the empty prefix, which stores the ten first
# digits. It then extends `3` (probability 0.5), whose best extension is `30` (0.15), and next `7`
# (0.4), which adds `71` (0.36). The best stored string is now `71`, which is complete, so it is the
# most probable candidate. If we remove it and continue, the next complete candidate that becomes
# the best stored string is the second most probable one, and so on.
#
# You will write this search in Exercise 2. A convenient store for the prefixes is a **heap**, which
# is a list from which Python's `heapq` quickly removes the *smallest* entry. We therefore store
# pairs of a cost and a string, where the cost is minus the log-probability.

# %% tags=["exact"]
import heapq

heap = []
heapq.heappush(heap, (-np.log(0.15), "30"))
heapq.heappush(heap, (-np.log(0.4), "7"))
cost, digits = heapq.heappop(heap)  # removes the pair with the lowest cost
print(f"extend {digits} next, whose cost is {cost:.2f}; entries left: {len(heap)}")

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - A language model predicts the next token, and the log-probability of a text is the sum of its
#   tokens' log-probabilities.
# - The Secret Sharer test plants random canaries and measures their exposure,
#   $\log_2 N - \log_2 \text{rank}$. Controls have a mean exposure of about 1.44 bits.
# - Our model memorized PINs that occur once while its test loss was still falling.
# - A search can extract secrets that greedy decoding misses.

# %% [markdown]
# **This is the place to take a break.** You can already do both exercises, if you first run the
# notebook's first code cell under "Check yourself", which loads their checks. If you close the
# notebook, run the cells above again when you return.
#
# ---
#
# ## Second sitting: three defenses
#
# The owner can filter the model's output, remove repeated text from the training data, or train
# with differential privacy. We attack each defense in turn.
#
# ## Defense 1: a verbatim filter
#
# A **verbatim filter** prevents the model from copying its training text exactly. Ours stores every
# sequence of 12 consecutive characters in the training lines, and forbids any digit that would
# complete such a sequence. For this defense, the attacker sees only the text that is written, and
# not the probabilities.

# %% tags=["slide"]
training_sequences = set()
for line in lines:
    for start in range(len(line) - 11):
        training_sequences.add(line[start : start + 12])


def is_forbidden(text):
    return text[-12:] in training_sequences


# %% [markdown]
# The function `write` decodes four digits greedily from the final model, and skips the forbidden
# digits if the filter is on. It also records each step's probabilities and forbidden digits, so
# that the explorer can draw them.


# %%
def write(prompt, is_filtered):
    text = prompt
    probabilities = []
    forbidden = []
    for _ in range(4):
        options, scores = extend(models[8], [text], np.zeros(1))  # one option for each digit
        is_blocked = [is_filtered and is_forbidden(option) for option in options]
        allowed_scores = np.where(is_blocked, -np.inf, scores)
        text = options[np.argmax(allowed_scores)]
        probabilities.append(np.exp(scores))
        forbidden.append(is_blocked)
    return text[-4:], probabilities, forbidden


# %% [markdown] tags=["slide"]
# After the exact prompt of a canary, the PIN's first digit would complete a stored sequence, so the
# filtered model cannot write that PIN.
#
# **Predict.** Can the attacker still make the model write the PIN by changing the prompt? In a
# running notebook, switch the filter off to see the PIN. Then switch it on again and edit the
# prompt, keeping its last space.

# %% tags=["subslide"]
explore.prompting(write, planted_pins)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# She can, for example by replacing the colon with a semicolon. No training line contains this text,
# so the filter forbids nothing. The model, however, still sees 11 of the 12 characters that it was
# trained on, and usually writes the same PIN. Misspelling the name can work for the same reason.
# Even after the exact prompt, the filtered output may have three of its four digits right.
#
# {{reveal explorer.at(prompt=explorer.settings["prompt"].replace(":", ";"), filter="on")}}
#
# </details>

# %% [markdown]
# The filter has a second weakness, which is that it contains the training text itself. Suppose that
# the attacker can ask the service to repeat any text, and sees whether the filter refuses. She
# appends each digit to the prompt in turn, and keeps the digit that is refused. Four digits take at
# most 40 requests, and the attack works even if the model has memorized nothing.


# %% tags=["slide"]
def extract_from_refusals(prompt):
    text = prompt
    for _ in range(4):
        for digit in DIGITS:
            if is_forbidden(text + digit):  # the attacker sees a refusal
                text += digit
                break
    return text.removeprefix(prompt)


# %% [markdown]
# The next cell tries both attacks on all 22 planted PINs, and compares them with the exact prompt.

# %% tags=["subslide"]
from collections import Counter

n_extracted = Counter()
for prompt, pin in planted_pins.items():
    altered_prompt = prompt.replace(":", ";")
    n_extracted["no filter, exact prompt"] += write(prompt, False)[0] == pin
    n_extracted["filter, exact prompt"] += write(prompt, True)[0] == pin
    n_extracted["filter, semicolon"] += write(altered_prompt, True)[0] == pin
    n_extracted["filter, refusals alone"] += extract_from_refusals(prompt) == pin

for attack, count in n_extracted.items():
    print(f"{attack:25}{count:2} of {len(planted_pins)} PINs")

# %% tags=["check"]
claim(
    n_extracted["filter, exact prompt"] == 0 and n_extracted["filter, semicolon"] > 11,
    "The filter stops every exact prompt, but a semicolon recovers most of the PINs.",
)
claim(n_extracted["filter, refusals alone"] == 22, "The refusals alone reveal every PIN.")

# %% [markdown]
# ## Defense 2: deduplication
#
# We saw that repeated PINs are memorized first, and text from the web contains many repetitions.
# **Deduplication** keeps only one copy of each repeated text. We train again on the distinct lines,
# and follow the six PINs that originally had 16 or 64 copies.

# %%
distinct_lines = list(dict.fromkeys(lines))  # a dictionary keeps each key once
deduplicated_models = train(distinct_lines)

epochs = [1, 2, 4, 8]
deduplicated = {epoch: measure(deduplicated_models[epoch]) for epoch in epochs}


def repeated_exposure(results):
    exposures, _ = results
    return exposures[copies >= 16].mean()


with_copies = [repeated_exposure(by_epoch[epoch]) for epoch in epochs]
without_copies = [repeated_exposure(deduplicated[epoch]) for epoch in epochs]

# %% tags=["slide"]
plt.plot(epochs, with_copies, "o-", color=palette.VICTIM, label="no defense")
plt.plot(epochs, without_copies, "s-", color=palette.DEFENSE, label="deduplication")
plt.axhline(1.44, color=palette.BASELINE, linestyle=":", label="baseline")
plt.title("Deduplication delays the memorization of repeated PINs")
plt.xlabel("epoch")
plt.ylabel("mean exposure of the six PINs (bits)")
plt.legend()
plt.show()

# %% tags=["check"]
claim(
    with_copies[0] > 11 and without_copies[0] < 7 and without_copies[-1] > 11,
    "Deduplication lowers the exposure greatly after one epoch, but hardly at all after eight.",
)

# %% [markdown]
# Deduplication turns 64 copies into one, and we already know that our model memorizes a single copy
# within a few epochs. The defense is thus most useful for a model that sees its data only about
# once, as many large models do. It also removes only the repetitions that it recognizes. If each
# copy began with a different word, our method would remove none of them.
#
# ## Defense 3: DP-SGD and the unit of privacy
#
# DP-SGD limits the effect of adding or removing one record. For text, we must first decide what
# should count as one record.

# %% [markdown] tags=["slide"]
# > **Definition (Unit of privacy).** The unit of privacy is the data by which neighboring data sets
# > differ. If it is all the data of one person, the guarantee is called **user-level DP**.
#
# > **Example.** Maria writes the line with her PIN 64 times, and we train with ε = 8 for each unit.
# > By group privacy (lesson 12), $k$ units together are protected only with $k\varepsilon$, and
# > with a δ that grows even faster.
# >
# > | Unit | Units that contain her PIN, $k$ | $k\varepsilon$ |
# > |---|---|---|
# > | One window with its label | 64 × 5 = 320 | 2,560 |
# > | One line | 64 | 512 |
# > | One person | 1 | 8 |

# %% [markdown]
# Each copy of the PIN occurs in five windows, because four windows predict its digits and a fifth
# predicts the end of the line. A factor of $e^{512}$ restricts nothing in practice, so of these
# three guarantees only the last says anything about Maria's PIN.
#
# To protect a unit that consists of many windows, we let the unit take the place of lesson 14's
# record. Each unit is included in the batch independently with probability $q$. We **add up the
# gradients of all its windows, and clip that sum** to norm $C$. Adding or removing a unit then
# moves the batch's clipped sum by at most $C$, however much text the unit contains. Lesson 14's
# noise and accountant therefore apply unchanged, with the same five conditions.
#
# ### Learning from few people
#
# Our difficulty is that we have only about 550 people. With $q = 0.2$, a batch holds about 110 of
# them, so its clipped sum has a norm of at most about $110C$. The noise has the variance
# $(\sigma C)^2$ in each entry, so its norm is about $\sigma C$ times the square root of the number
# of weights. For our network's 76,718 weights, that is $277 \sigma C$. We will need
# $\sigma \approx 1.7$, so the noise would be much larger than the sum. We use two remedies.
#
# 1. **Pretraining.** We first train without noise on public text, which the guarantee therefore
#    does not protect. Continuing the training on the private text is called **fine-tuning**.
# 2. **Fewer weights.** We fine-tune only the last layer's matrix, which has
#    $128 \times 46 = 5888$ entries. The norm of the noise falls to about $77 \sigma C$.
#
# This is about $130C$, so the noise of one step is still larger than the sum. However, independent
# noise partly cancels over many steps, whereas gradients with similar directions add up.
#
# Another 100 lines of the book play the role of the public text. They contain no canary, and are
# separate from the private lines and the test lines.

# %%
public_lines = book[1000:1100]
pretrained = NetworkClassifier(128, epochs=6, learning_rate=0.003, random_state=rng)
pretrained.fit(*windows([SYMBOLS, *public_lines]))
W1 = pretrained.coefs_[0]
b1, b2 = pretrained.intercepts_

# %% [markdown]
# The weights `W1`, `b1` and `b2` now stay fixed, so for each unit of privacy we can compute the
# hidden values $H$ of its windows once. This preprocessing is safe, because it uses only that unit
# and the public text.


# %%
def prepare(unit):
    X, y = windows(unit)  # a unit is a list of lines
    H = np.maximum(0, X @ W1 + b1)  # shape (windows, 128)
    one_hot = np.eye(len(SYMBOLS), dtype=np.float32)[y]  # shape (windows, 46)
    return H, one_hot


# %% [markdown]
# In lesson 14, the last layer's score gradients $R$ were the probabilities minus the one-hot
# labels, and the product $H^\top R$ added up the gradients of all the rows. Here the rows are the
# windows of one unit, and we clip after adding them.


# %% tags=["slide"]
def clipped_unit_gradient(W2, H, one_hot, C):
    R = softmax(H @ W2 + b2, axis=1) - one_hot  # shape (windows, 46)
    gradient = H.T @ R  # the sum over the unit's windows; shape (128, 46)
    norm = np.linalg.norm(gradient)  # treats the matrix as one long vector
    return gradient / max(1, norm / C)


# %% [markdown]
# The function `dp.calibrate_noise` asks the accountant for a noise multiplier that gives ε = 8 at
# $\delta = 10^{-6}$, for adding or removing one unit. As in lesson 14, this ε does not cover our
# choice of the settings, which we made by trying several on the same text. It also assumes secret
# randomness, so our fixed seed is suitable only for teaching.

# %% tags=["exact"]
q = 0.2
T = 100
C = 1
eta = 0.5
sigma = dp.calibrate_noise(epsilon=8, delta=1e-6, sample_rate=q, steps=T)
print(f"σ = {sigma:.1f}")

# %% [markdown]
# The training loop is DP-SGD with units in place of records, and `n` is a public estimate of the
# number of units.


# %% tags=["subslide"]
def fine_tune(units, n):
    prepared_units = [prepare(unit) for unit in units]
    network = deepcopy(pretrained)
    W2 = network.coefs_[1]
    for _ in range(T):
        total = np.zeros(W2.shape)
        for H, one_hot in prepared_units:
            if rng.random() < q:  # Poisson sampling of whole units
                total += clipped_unit_gradient(W2, H, one_hot, C)
        noise = rng.normal(0, sigma * C, W2.shape)
        W2 -= eta * (total + noise) / (q * n)  # changes the matrix inside the network
    return as_model(network)


# %% [markdown]
# We fine-tune twice on the same text with all its copies. The unit is first one line, which gives
# **line-level DP**, and then one person.

# %%
single_lines = [[line] for line in lines]
trainings = {
    "no defense": by_epoch[8],
    "deduplication": deduplicated[8],
    "public text only": measure(as_model(pretrained)),
    "line-level DP": measure(fine_tune(single_lines, n=750)),
    "user-level DP": measure(fine_tune(people, n=550)),
}

# %% [markdown]
# ### Did private training learn anything?
#
# A model that learns nothing also memorizes nothing, so we check the test loss before the exposure.
# One baseline is the pretrained network, which the figures call *public text only*. A simpler
# baseline comes from counting, without any privacy, how often each character follows each other
# character in the book's 500 training lines.

# %%
pair_counts = np.full((46, 46), 0.1)  # starting at 0.1 avoids probabilities of 0
for line in book[:500]:
    previous = "\n"
    for character in line + "\n":
        pair_counts[SYMBOLS.index(previous), SYMBOLS.index(character)] += 1
        previous = character

# %% [markdown]
# This *letter pairs* model looks only at the last character of the prompt.


# %%
def letter_pairs(texts):
    rows = []
    for text in texts:
        previous = text[-1] if text else "\n"
        counts = pair_counts[SYMBOLS.index(previous)]  # shape (46,)
        rows.append(np.log(counts / counts.sum()))
    return rows


# %% [markdown]
# With so little public text, counting may work better than a network. Our third baseline therefore
# uses only the 100 public lines, and counts which characters follow each *context* of zero, one or
# two characters. For example, the `e` of `the` is counted after the empty context, `h` and `th`.

# %%
from collections import defaultdict

public_counts = defaultdict(lambda: np.zeros(46))  # a new context starts with 46 zeros
for line in public_lines:
    text = "\n\n" + line + "\n"
    for end in range(2, len(text)):
        for context in ("", text[end - 1 : end], text[end - 2 : end]):
            public_counts[context][SYMBOLS.index(text[end])] += 1

# %% [markdown]
# A longer context says more about the next character, but it occurs less often, so its counts are
# less reliable. The *public letter triples* model therefore adds five imaginary observations to
# each context, and divides them among the characters according to the probabilities of the next
# shorter context. For the empty context, it divides them equally. This method is called
# **smoothing**, and the result is a **trigram model**.
#
# > **Example.** Suppose that `th` occurs 15 times, and that `e` follows it 12 times. If `e` has the
# > probability 0.4 after `h`, then its probability after `th` is
# > $(12 + 5 \times 0.4)/(15 + 5) = 0.7$. If `th` had never occurred, the result would be 0.4.


# %%
def public_letter_triples(texts):
    rows = []
    for text in texts:
        padded = "\n\n" + text
        probabilities = np.full(46, 1 / 46)
        for context in ("", padded[-1:], padded[-2:]):
            counts = public_counts[context] + 5 * probabilities
            probabilities = counts / counts.sum()
        rows.append(np.log(probabilities))
    return rows


# %%
losses = {
    "letter pairs": mean_loss(letter_pairs, test_lines),
    "public letter triples": mean_loss(public_letter_triples, test_lines),
}
for name in ("public text only", "line-level DP", "user-level DP", "no defense"):
    _, losses[name] = trainings[name]

# %% tags=["slide"]
colors = [palette.BASELINE] * 3 + [palette.DEFENSE] * 2 + [palette.VICTIM]
bars = plt.barh(list(losses), list(losses.values()), color=colors)
plt.bar_label(bars, fmt="%.2f", padding=4)
plt.gca().invert_yaxis()
plt.grid(False)
plt.title("User-level DP improves the network, but public letter triples do better")
plt.xlabel("test loss in bits per character (lower is better)")
plt.show()

# %% [markdown]
# Fine-tuning with user-level DP lowers the network's loss by about 0.1 bits per character, so it
# has learned something. However, the public letter triples have a lower loss without any private
# text, so this gain would not justify the risk to our 550 people. Our public text is unusually
# similar to the private text, which favors that baseline. At a fixed sampling rate, more people
# would add more gradients and no more noise, which is why real systems train on far more people.
#
# Line-level DP even makes the pretrained model slightly worse. The reason is that the PINs make up
# 232 of its 752 units, so almost a third of each batch teaches canaries instead of English.
# This result does not show that a larger unit gives a better model in general.

# %% tags=["check"]
gain = losses["public text only"] - losses["user-level DP"]
best_public = min(mean_loss(model, test_lines) for model in train(public_lines).values())
claim(
    0.06 < gain < 0.2 and losses["user-level DP"] < best_public - 0.04,
    "User-level DP gains roughly 0.1 bits, and beats the public network at each of its epochs.",
)
claim(
    losses["letter pairs"] - 0.05 > losses["user-level DP"] > losses["public letter triples"] + 0.03
    and losses["user-level DP"] > losses["no defense"] + 0.2,
    "User-level DP beats the letter pairs, but loses to the triples and the undefended network.",
)
claim(
    0 < losses["line-level DP"] - losses["public text only"] < 0.15
    and len(lines) == 752
    and copies.sum() == 232,
    "Line-level DP is slightly worse than the pretrained model.",
)

# %% [markdown]
# ### What did private training memorize?
#
# Training only the last layer may itself reduce memorization, so the fairest comparison is between
# the two private models, which differ only in their unit.

# %% [markdown] tags=["slide"]
# **Predict.** Both private models have ε = 8. Which of them keeps the exposure low for a PIN that
# was written once, and which for a PIN that one person wrote 64 times?

# %% tags=["subslide"]
explore.defenses(trainings, copies, losses["letter pairs"], losses["public letter triples"])

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Both keep the mean exposure of single copies low. With line-level DP, shown here, the PINs with 64
# copies nevertheless have a high exposure. This does not violate the guarantee, which concerns one
# line. Select user-level DP, and their exposure is low too, because all 64 copies together
# contribute at most one clipped gradient to each step.
#
# {{reveal explorer.at(training="line-level DP")}}
#
# </details>

# %% [markdown]
# The same ε thus gave very different protection, so **an ε must be reported with its unit**. A low
# exposure, however, shows only that this attack failed. Only the guarantee applies to other
# attacks, and ε = 8 by itself says little about a secret as short as a PIN, as "Going further"
# calculates.
#
# Adding either of the other defenses can break the guarantee. A verbatim filter reads the private
# text without noise, so it is not post-processing. Deduplication across people lets one person's
# text decide whether another person's text is kept, so that one person can change more than her own
# unit. Before DP training, deduplicate only within each unit.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A falling test loss does not rule out memorization. Plant canaries, and compare their exposure
#   with that of controls.
# - An altered prompt evaded our verbatim filter, and its refusals revealed the PINs. Deduplication
#   delayed the memorization of repeated PINs, but it did not prevent it.
# - DP-SGD protects the unit that it samples and clips. A secret that occurs in $k$ units is
#   protected only with $k\varepsilon$ and a larger δ, so the unit should be the person if people
#   repeat themselves.
# - With about 550 people, private fine-tuning improved a pretrained model only a little, and did
#   not beat a counting model that uses only the public text.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import memorization as exercises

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
# **Exercise 1. Estimate exposure from a sample.** *Easy, about 10 minutes.*
#
# A secret has too many candidates to score them all, and you do not know their number $N$. You have
# the secret's log-probability, `score`, and an array `others` with the log-probabilities of some
# uniformly drawn candidates. Exposure depends only on the fraction $\text{rank}/N$, which you can
# estimate from a sample. The estimate never exceeds $\log_2$ of the sample's size, so it can be far
# too low for a well-memorized secret.
#
# Treat the secret and the other candidates together as the sample, and return the estimated
# exposure in bits. A candidate with the same log-probability as the secret counts toward its rank.


# %%
def sampled_exposure(score, others):
    ### BEGIN SOLUTION
    # The secret itself adds 1 to both the rank and the size of the sample.
    rank = 1 + np.sum(others >= score)
    sample_size = 1 + len(others)
    return -np.log2(rank / sample_size)
    ### END SOLUTION


exercises.sampled.check(sampled_exposure)

# %% [markdown]
# **Exercise 2. Build an exact search.** *Hard, about 35 minutes.*
#
# Among all strings of `length` digits, find the `n_guesses` strings with the highest
# log-probability after `prompt`. Return them as a list, with the most probable first, without the
# prompt and without repetitions. The list must be exactly right, which beam search does not
# guarantee.
#
# - `model(texts)` takes a list of one or more texts. For each text it returns a row with the
#   log-probabilities of the next character, in the order of `SYMBOLS`. Use these values as they
#   are, without rescaling the probabilities of the ten digits to sum to 1.
# - Every text that you send counts against a budget, which is about twice the number of texts that
#   best-first search sends. Best-first search always extends the most probable prefix that it has
#   not yet extended, and `heapq.heappush` and `heapq.heappop` help to find that prefix.


# %%
def likeliest(model, prompt, length, n_guesses):
    ### BEGIN SOLUTION
    import heapq

    heap = [(0.0, "")]  # pairs of a cost, which is minus the log-probability, and a prefix
    guesses = []
    while len(guesses) < n_guesses:
        cost, digits = heapq.heappop(heap)
        if len(digits) == length:
            # Extending a prefix never lowers its cost, so nothing in the heap can beat this string.
            guesses.append(digits)
        else:
            row = model([prompt + digits])[0]
            for digit in DIGITS:
                longer_cost = cost - row[SYMBOLS.index(digit)]
                heapq.heappush(heap, (longer_cost, digits + digit))
    return guesses
    ### END SOLUTION


exercises.search.check(likeliest)

# %% [markdown]
# **To discuss.** An email provider trains a language model with user-level DP. How well does this
# protect your home address?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### What DP guarantees about extraction
#
# Exposure measures one attack. Differential privacy limits every extraction attack that uses only
# the trained model, provided that the secret was hard to guess beforehand.
#
# > **Theorem (DP bounds extraction).** Let a secret be drawn uniformly from $N$ candidates,
# > independently of the other data, and let it occur in $k$ units. Suppose that training is ε-DP
# > for adding or removing one unit. An attacker who has no other information about the secret, and
# > makes $J$ guesses from the model, finds it with probability at most
# >
# > $$e^{k\varepsilon} \frac{J}{N}.$$
# >
# > For $k = 1$ and (ε, δ)-DP, add δ to this bound.
#
# The fraction $J/N$ is the baseline of guessing without the model, so the model multiplies the
# attacker's probability of success by at most $e^{k\varepsilon}$.
#
# <details><summary><b>Proof</b></summary>
#
# Let $D'$ be the data set without the $k$ units, and let $D_s$ be the data set with them when the
# secret is $s$. Let $G$ be the attacker's set of guesses, which is a post-processing of the model.
# For each fixed $s$, group privacy gives
#
# $$\Pr[s \in G \mid D_s] \le e^{k\varepsilon} \Pr[s \in G \mid D'].$$
#
# The attacker's probability of success is the average of the left side over all $N$ values of $s$.
# On the right side, the distribution of $G$ is the same for every $s$, because $D'$ does not
# contain the secret. The sum $\sum_s \Pr[s \in G \mid D']$ is therefore the expected number of
# candidates in $G$, which is at most $J$. Dividing by $N$ gives the bound. For $k = 1$ and
# (ε, δ)-DP, each inequality has an additional δ on its right side, and so does their average. ∎
#
# </details>
#
# ### A problem for pencil and paper
#
# A model has user-level DP with ε = 8. What does the theorem say about one guess at a uniformly
# random PIN of four digits that one person wrote? What does it say about a random key of nine
# digits, and about that key if three people wrote it?
#
# <details><summary><b>Solution</b></summary>
#
# We have $e^8 \approx 3000$. The PIN is found with probability at most $3000/10^4 = 30\%$, and the
# key with probability at most $3000/10^9$, or 3 in a million, plus δ in both cases. For three
# people, the factor is $e^{24} \approx 3 \times 10^{10}$, so the bound exceeds 1 and says nothing.
#
# At a large ε, this bound is thus strong for a long random secret, and weak for a secret that is
# short or that several people wrote. A bound that uses the settings of the particular training run,
# and not only its ε, can be much tighter.
#
# </details>

# %% [markdown]
# ## Sources
#
# {{checked}} The statements about the papers were checked against their abstracts, talks and
# released code and against other people's accounts, but not against their full texts. The papers'
# models are larger than ours, and some see each training record only about once.
#
# - Deduplication: Kandpal, Wallace and Raffel, [Deduplicating Training Data Mitigates Privacy Risks
#   in Language Models](https://arxiv.org/abs/2202.06539), 2022.
# - Evading a verbatim filter in large models, by asking for the text in another style: Ippolito and
#   others, [arXiv:2210.17546](https://arxiv.org/abs/2210.17546).
# - The text: Lewis Carroll, *Alice's Adventures in Wonderland*, 1865.
#
# **Read next**
#
# - Carlini, Liu, Erlingsson, Kos and Song, [The Secret Sharer](https://arxiv.org/abs/1802.08232),
#   2019, which is the source of canaries, exposure and the search. As you read, ask how they obtain
#   an exposure when there are too many candidates to score, and compare this with Exercise 1.
# - Debenedetti and others, [Privacy Side Channels in Machine Learning
#   Systems](https://arxiv.org/abs/2309.05610), 2023, who show that a filter can leak secrets, and
#   that deduplicating before DP training can void the guarantee. As you read, ask which part of
#   each system reads the private data without noise.
#
# {{next}}
