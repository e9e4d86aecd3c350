# /// lesson
# part = "Language models"
# question = "What do a language model's probabilities reveal about its weights?"
# minutes = 90
# builds_on = ["30"]
# lecture_minutes = 50
# show = "the singular values. Add prompts until a sharp drop appears at the width."
# misconception = """
#   that showing only the five most probable tokens hides the others. With a logit bias, the
#   attacker chooses which five are shown.
# """
# discussion = """
#   a competitor gains, because the width hints at the model's size and cost. An auditor gains too,
#   because the layer is a fingerprint, with which she can test whether a service's outputs fit a
#   known model. The owner loses these secrets. However, nobody obtains a working copy in this way,
#   because all the other layers remain unknown.
# """
# ///

# %% [markdown] tags=["slide"]
# # 32 · Stealing the last layer
#
# Many companies keep even the size of their language models secret. Customers can only send
# requests to a programming interface, or **API**. In 2024, Carlini and others reported that they
# had recovered the last layer of two of OpenAI's models, apart from an unknown linear map, through
# the public API and for under \$20. OpenAI and Google then changed their APIs. **How can
# probabilities reveal weights?**
#
# After this lesson you will be able to:
#
# - find the size of a model's last hidden layer, and recover the weights that follow it up to a
#   linear map;
# - run this attack on an API that shows only the five most probable tokens;
# - evaluate rounding and noise against an attacker who adapts to them.
#
# *{{time}} There are two sittings, on the linear algebra and on restricted APIs. We use the
# language model of {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the list of tokens, and that the model ends in a linear layer and a softmax |
# | **can** | send any prompt, and read log-probabilities of the next token: all of them in the first sitting, and only a few in the second |
# | **wants** | the number of units in the last hidden layer, and the weight matrix that follows it |
#
# In lesson 30, the attacker used the same outputs to extract training data. Here she wants a part
# of the model itself.

# %% [markdown]
# ## The last layer is a matrix product
#
# Whatever the earlier layers compute, they end by describing the prompt with a **hidden vector** of
# $h$ numbers, one for each unit of the last hidden layer. Following the papers, we use the letter
# $h$ for this number of units, which is called the **width** or the *hidden dimension*. The last
# layer turns the hidden vector into one logit for each of the $l$ tokens, and the softmax turns the
# logits into probabilities. We write this for $n$ prompts at once.

# %% [markdown] tags=["slide"]
# > **Definition (Last layer).** Let the rows of the $n \times h$ matrix $H$ be the hidden vectors
# > of $n$ prompts. The last layer has an $h \times l$ weight matrix $W$, and an intercept $c_k$ for
# > each token. The logit of token $k$ after prompt $i$ is
# >
# > $$Z_{ik} = (HW)_{ik} + c_k.$$
# >
# > The softmax divides $\exp(Z_{ik})$ by the **normalizer** $N_i = \sum_k \exp(Z_{ik})$, so the
# > log-probability is
# >
# > $$Y_{ik} = (HW)_{ik} + c_k - \ln N_i.$$

# %% [markdown]
# The attacker sees only the $n \times l$ matrix $Y$. Her attack uses the fact that a large model
# has many more tokens than hidden units. Row $i$ of $HW$ has $l$ entries, but it is a **linear
# combination**, or weighted sum, of only $h$ vectors: $H_{i1}$ times the first row of $W$, plus
# $H_{i2}$ times the second row, and so on. The same $h$ vectors are used for every prompt. To
# detect this structure, we need two tools from linear algebra.
#
# ## A reminder: rank and the singular value decomposition

# %% [markdown] tags=["slide"]
# > **Definition (Row space and rank).** The row space of a matrix is the set of all linear
# > combinations of its rows, and we say that the rows **span** this space. The rank is the
# > dimension of the row space, which is the smallest number of vectors that span it.
#
# > **Example.** Every row of the following matrix is a multiple of $(3, 4)$. Its row space is
# > therefore a line through the origin, and its rank is 1, although it has three rows.
# >
# > $$A = \begin{pmatrix} 3 & 4 \\ 6 & 8 \\ -6 & -8 \end{pmatrix}$$

# %% [markdown]
# The rank of a matrix has nothing to do with the rank of a secret in lesson 30. It equals the
# largest number of rows that are *linearly independent*, which means that none of them is a linear
# combination of the others.
#
# We cannot find the rank of a large matrix by looking at it, so we use the following result without
# proof. Vectors are called **orthonormal** if they have length 1 and are perpendicular to each
# other. The **coordinate** of a row along such a vector is the dot product of the two.

# %% [markdown] tags=["subslide"]
# > **Theorem (Singular value decomposition, SVD).** Every $n \times l$ matrix $A$ is a sum of
# > $\min(n, l)$ terms,
# >
# > $$A = s_1 u_1 v_1 + s_2 u_2 v_2 + \dots,$$
# >
# > with orthonormal column vectors $u_j$, orthonormal row vectors $v_j$, and numbers
# > $s_1 \ge s_2 \ge \dots \ge 0$, which are the **singular values**. If $A$ has rank $r$, then
# > exactly $r$ singular values are nonzero, and $v_1, \dots, v_r$ span the row space of $A$.

# %% [markdown]
# The $v_j$ are the *right singular vectors*, which we call the **directions** for short. If we
# multiply the sum by $v_j^\top$, all the terms but one vanish, because the directions are
# orthonormal, and we obtain $A v_j^\top = s_j u_j$. The left side lists the coordinates of all the
# rows along $v_j$, and the right side has length $s_j$. A singular value therefore measures how far
# the rows extend along its direction.

# %% [markdown] tags=["subslide"]
# > **Example.** The rows of our matrix $A$ are $(3, 4)$, $(6, 8)$ and $(-6, -8)$.
# >
# > | Direction | Coordinates of the three rows | Singular value |
# > |---|---|---|
# > | $v_1 = (0.6, 0.8)$ | $5, 10, -10$ | $s_1 = \sqrt{25 + 100 + 100} = 15$ |
# > | $v_2 = (-0.8, 0.6)$ | $0, 0, 0$ | $s_2 = 0$ |
# >
# > One singular value is nonzero, so the rank is 1, and $v_1$ spans the row space.

# %% [markdown]
# The function `np.linalg.svd` returns the $u_j$, the singular values, and a matrix whose rows are
# the directions, possibly with the opposite signs. We use it to draw the example.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab.explorers import palette, use_course_style

use_course_style()
A = np.array([[3.0, 4.0], [6.0, 8.0], [-6.0, -8.0]])
_, (s1, s2), (v1, v2) = np.linalg.svd(A, full_matrices=False)

# %% tags=["subslide"]
plt.axline((0, 0), v1, color=palette.ATTACKER, label=f"along v₁, with s₁ = {s1:.0f}")
plt.axline((0, 0), v2, color=palette.BASELINE, ls="--", label=f"along v₂, with s₂ = {s2:.0f}")
plt.plot(A[:, 0], A[:, 1], "o", color=palette.VICTIM, markersize=10, label="rows of A")
plt.axis("equal")
plt.title("The rows of a matrix of rank 1 lie along its first direction")
plt.xlabel("first entry of the row")
plt.ylabel("second entry of the row")
plt.legend()
plt.show()

# %% [markdown]
# Measured numbers contain small errors. If the entry 4 is measured as 4.1, the first row leaves the
# line and the rank becomes 2. However, the singular values change only a little, to about 15.03 and
# 0.06, so we can still recognize a matrix that is close to rank 1. In practice we therefore look
# for the **largest drop**, which is the position $j$ at which the ratio $s_j / s_{j+1}$ is largest,
# and take this $j$ as the rank.

# %% tags=["check"]
from privlab import claim

measured_values = np.linalg.svd([[3, 4.1], [6, 8], [-6, -8]], compute_uv=False)
claim(
    np.allclose([s1, s2], [15, 0]) and np.allclose(measured_values, [15.03, 0.06], atol=0.005),
    "The singular values are 15 and 0, and with the error they are about 15.03 and 0.06.",
)

# %% [markdown]
# ## The rank of the outputs reveals the width
#
# Every row of $HW$ is a linear combination of the $h$ rows of $W$, so the rank of $HW$ is at most
# $h$. The attacker would like to compute this rank, but she sees
# $Y_{ik} = (HW)_{ik} + c_k - \ln N_i$, which contains two more unknown terms. She can remove both
# by **centering**, which means subtracting a mean.
#
# **Step 1: center each row.** Within row $i$, the term $\ln N_i$ is the same for all the tokens, so
# it cancels when we subtract the row's mean. Let $\bar w_j$ be the mean of row $j$ of $W$, and let
# $\bar c$ be the mean of the intercepts. Since $(HW)_{ik} = \sum_j H_{ij} W_{jk}$, row $i$ of $Y$
# has the mean $\sum_j H_{ij} \bar w_j + \bar c - \ln N_i$. Subtracting this mean from $Y_{ik}$
# leaves
#
# $$\sum_j H_{ij} (W_{jk} - \bar w_j) + (c_k - \bar c).$$
#
# **Step 2: center each column of the result.** Within column $k$, the term $c_k - \bar c$ is the
# same for all the prompts, so it cancels when we subtract the column's mean.
# Let $\bar H_j$ be the mean of column $j$ of $H$. Column $k$ of the result has the mean
# $\sum_j \bar H_j (W_{jk} - \bar w_j) + (c_k - \bar c)$, and subtracting this mean leaves
#
# $$\tilde Y_{ik} = \sum_j (H_{ij} - \bar H_j)(W_{jk} - \bar w_j).$$
#
# This is again a matrix product with $h$ terms, and the attacker can compute it from $Y$ alone.

# %% [markdown] tags=["slide"]
# > **Theorem (The outputs span the last layer).** Let $\tilde Y$ be the matrix of exact
# > log-probabilities after centering its rows and its columns. Let $\tilde H$ be $H$ with centered
# > columns, and let $\tilde W$ be $W$ with centered rows. Then
# >
# > $$\tilde Y = \tilde H \tilde W,$$
# >
# > so the rank of $\tilde Y$ is at most $h$. If $\tilde H$ and $\tilde W$ both have rank $h$, then
# > $\tilde Y$ has rank $h$ and the same row space as $\tilde W$.

# %% [markdown]
# **Proof.** We have derived the product, which shows that every row of $\tilde Y$ is a linear
# combination of the rows of $\tilde W$. For the opposite statement, choose $h$ linearly independent
# rows of $\tilde H$. They form an invertible $h \times h$ matrix $H_0$, and the same rows of
# $\tilde Y$ form the matrix $Y_0 = H_0 \tilde W$. Then $\tilde W = H_0^{-1} Y_0$, so every row of
# $\tilde W$ is a linear combination of rows of $\tilde Y$. The two row spaces are therefore equal,
# and so are the two ranks. ∎

# %% [markdown] tags=["subslide"]
# > **Example.** A model has width 1, weights $W = (2, 1, 0)$ and intercepts $c = (0, 0, 3)$. Three
# > prompts with the hidden values 0, 1 and 2 have the logits $(0, 0, 3)$, $(2, 1, 3)$ and
# > $(4, 2, 3)$, for which $\ln N_i$ is about 3.1, 3.4 and 4.4. We center the rows of $Y$, whose
# > means are −2.1, −1.4 and −1.4, and then the columns, whose means are now 0, −1 and 1:
# >
# > $$\begin{pmatrix} -3.1 & -3.1 & -0.1 \\ -1.4 & -2.4 & -0.4 \\ -0.4 & -2.4 & -1.4 \end{pmatrix} \to \begin{pmatrix} -1 & -1 & 2 \\ 0 & -1 & 1 \\ 1 & -1 & 0 \end{pmatrix} \to \begin{pmatrix} -1 & 0 & 1 \\ 0 & 0 & 0 \\ 1 & 0 & -1 \end{pmatrix}.$$
# >
# > The result has rank 1, which is the width. Its rows are multiples of $(1, 0, -1)$, which is $W$
# > minus its mean.

# %% [markdown]
# The attack thus consists of centering, an SVD, and finding the largest drop. One detail needs
# care. After centering, the rows add up to the zero vector and so do the columns, which limits the
# rank to $\min(n, l) - 1$. The last singular value is therefore 0 for every model, and we discard
# it so that we do not mistake it for the drop. To see a drop after position $h$, the attacker thus
# needs at least $h + 2$ prompts and $h + 2$ tokens.


# %% tags=["subslide"]
def steal(outputs):
    """Return the singular values, the estimated width, and the directions as rows."""
    centered = outputs - outputs.mean(axis=1, keepdims=True)  # shape (prompts, tokens)
    centered -= centered.mean(axis=0)
    _, singular_values, directions = np.linalg.svd(centered, full_matrices=False)
    singular_values = singular_values[:-1]
    ratios = singular_values[:-1] / singular_values[1:]
    width = np.argmax(ratios) + 1  # because Python counts from 0
    return singular_values, width, directions


# %% [markdown]
# ### A victim with a secret width
#
# The attack needs more tokens than hidden units, whereas lesson 30's network has 46 tokens and 128
# hidden units. We therefore give that network a second hidden layer, with a secret width between 18
# and 27, and train it on the first 500 lines of the same book.

# %%
from privlab import lesson_seed
from privlab.language import SYMBOLS, alice_lines, encode, windows
from privlab.network import NetworkClassifier

rng = np.random.default_rng(lesson_seed())
n_tokens = len(SYMBOLS)
book = alice_lines()

# %%
secret_width = rng.integers(18, 28)
victim = NetworkClassifier((128, secret_width), epochs=10, learning_rate=0.001, random_state=rng)
X, y = windows([SYMBOLS] + book[:500])  # the extra line makes sure that all 46 classes occur
victim.fit(X, y)
del X, y  # frees the memory

# %% [markdown]
# The attacker needs no training data. Her 500 prompts are prefixes of other lines of the book, and
# she passes their log-probabilities to `steal`.

# %% tags=["exact"]
from scipy.special import log_softmax

prompts = [line[: rng.integers(1, 40)] for line in book[-500:]]
logits = victim.logits(encode(prompts))  # Z, which only the owner sees; shape (500, 46)
log_probabilities = log_softmax(logits, axis=1)  # Y, which the API returns

_, width, directions = steal(log_probabilities)
print(f"estimated width: {width}")

# %% [markdown]
# To evaluate the attack, we look inside the victim. A hidden unit is **active** if its ReLU is
# positive for at least one of the prompts. An inactive unit has a column of zeros in $H$, so its
# row of $W$ has no effect on these outputs, and the attack cannot detect it. From now on, $h$
# counts only the active units, and we call this number the *true width*. The next cell computes
# $\tilde W$ for these units, which the attacker never sees.

# %% tags=["exact"]
W1, W2, W3 = victim.coefs_
c1, c2, _ = victim.intercepts_
first_hidden = np.maximum(0, encode(prompts) @ W1 + c1)
H = np.maximum(0, first_hidden @ W2 + c2)  # shape (500, secret_width)

is_active = np.any(H > 0, axis=0)
true_layer = W3[is_active].astype(float)  # shape (true width, 46)
true_layer -= true_layer.mean(axis=1, keepdims=True)
true_width = len(true_layer)
print(f"true width: {true_width}")

# %% tags=["check"]
centered_outputs = log_probabilities - log_probabilities.mean(axis=1, keepdims=True)
centered_outputs -= centered_outputs.mean(axis=0)
centered_hidden = H[:, is_active] - H[:, is_active].mean(axis=0)
claim(
    np.allclose(centered_outputs, centered_hidden @ true_layer, atol=1e-3),
    "The centered outputs equal the product in the theorem.",
)
claim(width == true_width, "The estimated width equals the number of active units.")

# %% [markdown] tags=["slide"]
# The explorer runs `steal` on the first $n$ prompts, and shows the singular values on a logarithmic
# axis. A computer calculates with about 16 digits, so a singular value that should be 0 appears as
# a tiny positive number.
#
# **Predict.** How many prompts does the attacker need before a sharp drop appears? Is it about as
# many as the width, or many times more?

# %% tags=["subslide"]
from privlab.explorers import stealing_the_last_layer as explore

explore.spectrum(steal, log_probabilities, true_layer)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# She needs only a few more prompts than the width. Until then, a new prompt usually adds a linearly
# independent row. Once the rows span the whole space, further prompts add only singular values near
# 0. With few prompts the rank can still be too low, for example because some unit has not been
# active yet. In general, the rank is therefore only a lower bound on the number of units.
#
# {{reveal explorer.at(n=30)}}
#
# </details>

# %% [markdown]
# ## The directions reveal the layer up to a linear map
#
# Let $V$ be the $h \times l$ matrix whose rows are the first $h$ directions. These rows span the
# row space of $\tilde Y$, which under the theorem's conditions is the row space of $\tilde W$. Each
# row of $\tilde W$ is therefore a linear combination of the rows of $V$. If we collect the
# coefficients in an $h \times h$ matrix $G$, we obtain
#
# $$\tilde W = GV.$$
#
# The attacker knows $V$ but not $G$, and so we say that she has the layer **up to a linear map**.
# She cannot find $G$ without knowing more about the earlier layers. The reason is that any
# invertible $h \times h$ matrix $R$ satisfies $(HR^{-1})(RW) = HW$, so a model with the hidden
# vectors $HR^{-1}$ and the weights $RW$ would return exactly the same outputs. She also does not
# learn the means of the rows of $W$, because adding one number to all the logits of a prompt leaves
# its probabilities unchanged.
#
# To measure her success, we therefore ask how close each true row is to the space that she found.

# %% [markdown] tags=["slide"]
# > **Definition (Projection and relative error).** Let $V$ have orthonormal rows. A row vector $w$
# > has the coordinates $wV^\top$ along them. Its projection $wV^\top V$ is the point of the row
# > space of $V$ that is closest to $w$. The relative error of $w$ is
# >
# > $$\frac{\lVert w - wV^\top V \rVert_2}{\lVert w \rVert_2}.$$
#
# > **Example.** If $V$ has the single row $(0.6, 0.8)$, then $w = (5, 0)$ has the coordinate 3 and
# > the projection $(1.8, 2.4)$. The difference $(3.2, -2.4)$ has length 4, so the relative error is
# > $4/5 = 80\%$.

# %% [markdown]
# Projecting amounts to giving the attacker the best possible $G$, which fits a part of the layer
# even if her directions are useless. We therefore need a baseline, and we use $h$ random
# directions. Centered rows lie in a space of dimension $l - 1$, so random directions in this space
# capture on average the fraction $h/(l - 1)$ of a row's squared length. The baseline's relative
# error is thus about $\sqrt{1 - h/(l - 1)}$, which is 68% for $h = 24$ and $l = 46$.


# %%
def project(rows, V):
    coordinates = rows @ V.T
    return coordinates @ V


def relative_errors(V):
    """Return the relative error of each row of the true layer."""
    differences = true_layer - project(true_layer, V)
    return np.linalg.norm(differences, axis=1) / np.linalg.norm(true_layer, axis=1)


# %% [markdown]
# We obtain random directions by running `steal` on a matrix of Gaussian noise. The plot has one
# point for each entry of $\tilde W$, and a point lies on the diagonal if the projection reproduces
# that entry.

# %%
_, _, random_directions = steal(rng.normal(size=log_probabilities.shape))
random_V = random_directions[:true_width]
stolen_V = directions[:width]

# %% tags=["subslide"]
weights = true_layer.ravel()
random_fit = project(true_layer, random_V).ravel()
stolen_fit = project(true_layer, stolen_V).ravel()
plt.plot(weights, random_fit, ".", color=palette.BASELINE, label="random directions (baseline)")
plt.plot(weights, stolen_fit, ".", color=palette.ATTACKER, label="stolen directions")
plt.title("The stolen directions span the true layer")
plt.xlabel("true weight, centered")
plt.ylabel("weight after the projection")
plt.legend()
plt.show()

# %% tags=["check"]
expected_error = np.sqrt(1 - true_width / (n_tokens - 1))
claim(
    relative_errors(stolen_V).max() < 1e-9,
    "With the stolen directions, every row has a relative error below one in a billion.",
)
claim(
    abs(relative_errors(random_V).mean() - expected_error) < 0.1,
    "With random directions, the mean relative error is close to the baseline's formula.",
)

# %% [markdown]
# The stolen directions do not let the attacker answer new prompts, because she cannot compute their
# hidden vectors. However, they serve as a **fingerprint** of the model. The difference between two
# prompts' rows of log-probabilities contains no intercepts. After centering it lies in the stolen
# space, unless one of the prompts activates a unit that she missed. She can therefore test whether
# the outputs of another service fit this space, as you will do in Exercise 1. This tests only the
# last layer, so a model with the same last layer and different earlier layers would also fit.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - The SVD reveals the rank of a matrix, and gives orthonormal directions that span its row space.
# - Centering the log-probabilities removes the normalizers and the intercepts, and leaves
#   $\tilde Y = \tilde H \tilde W$, whose rank is at most the width $h$.
# - If both factors have rank $h$, and there are at least $h + 2$ prompts and $h + 2$ tokens, then
#   exact outputs reveal $h$, and they reveal $\tilde W$ up to a linear map.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercise 1, if you first run the
# notebook's first code cell under "Check yourself", which loads its check. If you close the
# notebook, run the cells above again when you return.

# %% [markdown]
# ## Second sitting: an API that shows only five tokens
#
# Real APIs usually return the log-probabilities of only the few most probable tokens, so most of
# $Y$ is missing. Our API will now show five. However, many APIs have also offered the following
# feature, with which a customer can encourage or forbid certain words.

# %% [markdown] tags=["slide"]
# > **Definition (Logit bias).** A logit bias is a vector $\beta$, with one entry for each token,
# > that the customer sends with her prompt. The API adds it to the prompt's logits $z$ before the
# > softmax, so that token $k$ has the log-probability
# >
# > $$y_k = z_k + \beta_k - \ln N, \qquad N = \sum_j \exp(z_j + \beta_j).$$
# >
# > One prompt together with one bias is a **query**.

# %% [markdown]
# Suppose that the attacker gives five tokens a bias of 100, and all the others a bias of 0.
# Provided that the logits differ by less than 100, these five become the most probable tokens, so
# she chooses which tokens are shown.
#
# The bias also changes the normalizer $N$, which she does not know, so a single $y_k$ does not tell
# her $z_k$. However, all the tokens of one query have the same normalizer. She therefore includes
# token 0 in every query, as the **reference token**, and subtracts its log-probability:
#
# $$y_k - y_0 = (z_k + \beta_k - \ln N) - (z_0 + \beta_0 - \ln N) = (z_k - z_0) + (\beta_k - \beta_0).$$
#
# She chose the biases herself, so she can solve this equation for $z_k - z_0$.

# %% [markdown] tags=["subslide"]
# > **Definition (Logit gap).** The logit gap of token $k$, or *gap* for short, is
# > $d_k = z_k - z_0$. A query that shows both token $k$ and token 0 reveals it:
# >
# > $$d_k = (y_k - y_0) - (\beta_k - \beta_0).$$
#
# > **Example.** Tokens 0 to 3 have the logits $(2, 5, 4, -1)$, and a small API shows only the top
# > two, which are tokens 1 and 2. The bias $(100, 0, 0, 100)$ changes the logits to
# > $(102, 5, 4, 99)$, with $\ln N \approx 102.05$. The API now shows $y_0 = -0.05$ and
# > $y_3 = -3.05$. The biases are equal, so $d_3 = -3.05 + 0.05 = -3$, which is indeed $-1 - 2$.

# %% [markdown]
# The gaps are all that she needs. A prompt's gaps differ from its log-probabilities by the same
# number for every token, and centering the row removes this number. The function `steal` therefore
# gives the same result on the matrix of gaps as on $Y$.
#
# The next cell is the owner's API. For speed, one call handles one query for each of the 500
# prompts. It marks the log-probabilities that it does not show with `nan`.


# %% tags=["subslide"]
def top_five(bias):
    all_values = log_softmax(logits + bias, axis=1)  # shape (prompts, tokens), like the bias
    fifth_largest = np.sort(all_values, axis=1)[:, [-5]]  # shape (prompts, 1)
    return np.where(all_values >= fifth_largest, all_values, np.nan)


# %% [markdown]
# Each query has room for the reference token and four others, which together form a **group**. The
# groups are `[0, 1, 2, 3, 4]`, `[0, 5, 6, 7, 8]` and so on, up to the shorter last group `[0, 45]`.
# The attacker thus needs 12 queries for each prompt. Her function receives the API as the argument
# `ask`, so that we can later replace the API by a defended one.


# %% tags=["subslide"]
def measure_gaps(ask):
    gaps = np.zeros((len(prompts), n_tokens))
    for start in range(1, n_tokens, 4):
        stop = min(start + 4, n_tokens)
        group = [0] + list(range(start, stop))
        bias = np.zeros(gaps.shape)
        bias[:, group] = 100
        shown = ask(bias)
        gaps[:, group] = shown[:, group] - shown[:, [0]]  # the equal biases cancel
    return gaps


_, width, directions = steal(measure_gaps(top_five))
print(f"estimated width: {width}")

# %% tags=["check"]
claim(
    width == true_width and relative_errors(directions[:width]).max() < 1e-9,
    "With 12 queries for each prompt, she recovers the width and the row space as before.",
)

# %% [markdown]
# ## Rounding and noise
#
# The owner could make the log-probabilities less precise. We compare two defenses, which are
# rounding to 2, 1 or 0 decimals, and adding new Gaussian noise to every value. One setting controls
# both, because we set the noise's standard deviation to the rounding step, which is 0.01, 0.1 or 1.


# %%
def defended_api(defense, decimals):
    def ask(bias):
        shown = top_five(bias)
        if defense == "rounding":
            return shown.round(decimals)
        step = 10.0**-decimals
        return shown + rng.normal(0, step, shown.shape)

    return ask


# %% [markdown]
# As in the example in which 4 became 4.1, the errors raise the singular values that should be 0,
# and so the drop becomes smaller. An attacker who knows the defense will try to reduce the errors.
# She measures all the gaps several times, and averages the results. We call one complete
# measurement a **pass**.
#
# Against noise, she can simply **repeat** her queries, because averaging $m$ independent errors
# divides their standard deviation by $\sqrt{m}$. Against rounding, repeating is useless, because
# the same query is rounded in the same way every time. She can, however, use the logit bias to make
# the rounding errors differ.

# %% [markdown] tags=["slide"]
# > **Definition (Jitter).** The attacker adds a small random number to each bias, drawn uniformly
# > from half a rounding step below 0 to half a step above 0. She subtracts the same number from the
# > value that is shown. In signal processing, this technique is called *dithering*.
#
# > **Example.** The value −2.3 is always rounded to the whole number −2. With jitter, the value is
# > uniform between −2.8 and −1.8, so it is rounded to −3 with probability 0.3 and to −2 with
# > probability 0.7. The expected result is $0.3 \cdot (-3) + 0.7 \cdot (-2) = -2.3$, and
# > subtracting the jitter does not change this, because the jitter has mean 0.

# %% [markdown]
# The example is simplified, because in the API the jitter also changes the normalizer. We therefore
# measure how much it helps. The function `with_jitter` takes an API, and returns a version of it
# that adds and subtracts new jitter in every query.


# %%
def with_jitter(ask, step):
    def jittered_ask(bias):
        jitter = rng.uniform(-step / 2, step / 2, bias.shape)
        return ask(bias + jitter) - jitter

    return jittered_ask


# %% [markdown]
# For each defense, attacker and precision, we make 16 passes, and store the average of the first 1,
# 4 and 16 of them.

# %%
from itertools import product

settings = product(["rounding", "noise"], ["repeats", "jitters"], [2, 1, 0])  # all combinations
estimates = {}
for defense, attacker, decimals in settings:
    ask = defended_api(defense, decimals)
    if attacker == "jitters":
        ask = with_jitter(ask, step=10.0**-decimals)
    total = np.zeros((len(prompts), n_tokens))
    for n_passes in range(1, 17):
        total += measure_gaps(ask)
        if n_passes in (1, 4, 16):
            estimates[defense, attacker, decimals, n_passes] = total / n_passes

# %% [markdown] tags=["slide"]
# The explorer's left panel shows the singular values, from which the attacker estimates the width.
# Its right panel shows the median relative error of the layer's rows. For this panel we keep the
# first $h$ directions, as if the attacker knew the true width.
#
# **Predict.** The owner rounds the log-probabilities to whole numbers, that is, to 0 decimals. Does
# the largest drop still reveal the width? Does the relative error rise to the baseline?

# %% tags=["subslide"]
explore.blurred(steal, estimates, true_layer)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# After one pass, the largest drop does not reveal the width. Given the width, however, the median
# relative error is less than a third of the baseline's. More passes leave this error unchanged if
# she repeats her queries, but reduce it if she jitters. Against noise, repeating reduces it too.
# The remaining error does not make the layer safe, as the next section shows.
#
# {{reveal explorer.at(defense="rounding", attacker="repeats", decimals=0, passes=1)}}
#
# </details>

# %% [markdown]
# ## An attack that needs no probabilities
#
# Another defense is to stop the bias from affecting the log-probabilities that are shown, so that
# `measure_gaps` no longer works. However, an attacker who has a logit bias may not need the
# log-probabilities at all, and then no change to the values that are shown protects the layer.
#
# Suppose that the bias still affects the text that the model writes, and that the model uses greedy
# decoding, so that it writes the token with the largest biased logit. The attacker wants to compare
# the gap $d_k$ with a threshold τ of her choice. She gives token 0 the bias 200 and token $k$ the
# bias $200 - \tau$. Our logits differ by far less than 200, so one of these two is written. The
# model writes token $k$ if
#
# $$z_k + 200 - \tau > z_0 + 200, \quad \text{which is the same as} \quad d_k > \tau.$$
#
# Each query thus tells her whether the gap is above or below τ. With such comparisons she can find
# the gap by **bisection**, or binary search. She keeps an interval that contains the gap, sets τ to
# its midpoint, and continues with the half that contains the gap.

# %% [markdown] tags=["slide"]
# > **Example (Bisection).** The unknown gap is −3, and the attacker assumes that it lies between
# > −64 and 64.
# >
# > | Interval | Midpoint τ | Token written | Conclusion |
# > |---|---|---|---|
# > | −64 to 64 | 0 | token 0 | the gap is at most 0 |
# > | −64 to 0 | −32 | token $k$ | the gap is above −32 |
# > | −32 to 0 | −16 | token $k$ | the gap is above −16 |
# >
# > After 16 queries, the interval has the length $128/2^{16} \approx 0.002$, so its midpoint is
# > within 0.001 of the gap.

# %% [markdown]
# The function `written_token` is the new API. In `bisect_gap`, the attacker finds the gap of one
# token for all the prompts at once, with a separate interval for each prompt.


# %%
def written_token(bias):
    return np.argmax(logits + bias, axis=1)  # one token for each prompt


# %% tags=["subslide"]
def bisect_gap(token):
    low = np.full(len(prompts), -64.0)
    high = np.full(len(prompts), 64.0)
    bias = np.zeros((len(prompts), n_tokens))
    bias[:, 0] = 200
    for _ in range(16):
        midpoint = (low + high) / 2
        bias[:, token] = 200 - midpoint
        is_above = written_token(bias) == token
        low = np.where(is_above, midpoint, low)
        high = np.where(is_above, high, midpoint)
    return (low + high) / 2


# %% [markdown]
# She does this for each of the 45 tokens other than the reference, which takes $45 \cdot 16 = 720$
# queries for each prompt. As in the explorer, we evaluate the first $h$ directions.

# %% tags=["subslide"]
bisected_gaps = np.zeros((len(prompts), n_tokens))
for token in range(1, n_tokens):
    bisected_gaps[:, token] = bisect_gap(token)

_, _, directions = steal(bisected_gaps)
median_error = np.median(relative_errors(directions[:true_width]))
print(f"median relative error: {median_error:.3%}")

# %% tags=["check"]
claim(median_error < 0.01, "From the written tokens alone, the median relative error is below 1%.")

# %% [markdown]
# Hiding the effect of the bias on the log-probabilities therefore multiplies the cost of this
# simple attack by $720/12 = 60$, and an attacker who biases many tokens at once would pay less.
# Rounding the log-probabilities or adding noise to them changes nothing here, because she never
# reads them. Removing the logit bias altogether would stop this attacker, but it would also take a
# useful feature from every customer.
#
# If you serve a model, evaluate the features of your API together, because the top five and a logit
# bias reveal much more in combination than the top five alone. Work out how many queries an
# attacker needs if she adapts to your defense. You can then limit and monitor the queries, since
# these attacks send each prompt many times with different biases.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - The centered log-probabilities have a rank of at most the width $h$. If they are exact, there
#   are enough prompts and tokens, and $\tilde H$ and $\tilde W$ both have rank $h$, then the SVD
#   reveals $h$, and $\tilde W$ up to a linear map. The other layers remain unknown.
# - If a large logit bias is allowed and affects the log-probabilities that are shown, the attacker
#   can measure every token's gap to a reference token, because the normalizer cancels.
# - Rounding and noise made our attack less accurate, but jitter and averaging reduced the error.
# - If the bias affects only the token that greedy decoding writes, bisection still finds the gaps,
#   at the cost of more queries.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import stealing_the_last_layer as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% [markdown]
# ## Exercises
#
# Exercises 2 and 3 practice the indexing that Exercise 4 needs. {{help}}

# %% [markdown]
# **Exercise 1. Test a fingerprint.** *Medium, about 10 minutes.*
#
# You have stolen a model's last layer as a matrix `V`, whose rows are orthonormal and each add up
# to 0. Another service now answers two prompts with the complete vectors of log-probabilities
# `first` and `second`. If that service uses the same model, and `V` spans the whole centered layer,
# then `first - second` is a linear combination of the rows of `V` plus one number that is added to
# every entry.
#
# Return the Euclidean distance from `first - second` to the closest vector of that form. A distance
# near 0 means that the two outputs fit your layer.


# %%
def unexplained(V, first, second):
    ### BEGIN SOLUTION
    difference = first - second  # the intercepts cancel
    centered = difference - difference.mean()  # the normalizers cancel
    projection = centered @ V.T @ V
    return np.linalg.norm(centered - projection)
    ### END SOLUTION


exercises.fingerprint.check(unexplained)

# %% [markdown]
# **Exercise 2. Write the bias for one group.** *Easy, about 10 minutes.*
#
# For one prompt, the array `gaps` holds your estimate of each token's logit minus the logit of
# token 0, so `gaps[0]` is 0. Your next query is about the group that consists of token 0 and the
# four tokens from `start` to `start + 3`. If the tokens end before `start + 3`, the group is
# shorter.
#
# Return the logit bias, as an array with one entry for each token. Give token 0 the bias 100, and
# give the tokens outside the group the bias 0. Choose the remaining entries so that all the tokens
# of the group would be equally probable if your estimates were exact. For example,
# `gaps = [0, 1, 1, 1, 1, -3, 2]` and `start = 5` give the bias `[100, 0, 0, 0, 0, 103, 98]`.


# %%
def bias_for_group(gaps, start):
    ### BEGIN SOLUTION
    n_tokens = len(gaps)
    stop = min(start + 4, n_tokens)
    group = [0] + list(range(start, stop))
    bias = np.zeros(n_tokens)
    bias[group] = 100 - gaps[group]
    return bias
    ### END SOLUTION


exercises.group_bias.check(bias_for_group)

# %% [markdown]
# **Exercise 3. Read the gaps from one response.** *Medium, about 15 minutes.*
#
# You sent the array `bias`, with one entry for each token, to ask about the tokens in the list
# `group`, which starts with token 0. The API returned two arrays: the five most probable `tokens`,
# with the most probable first, and their `probabilities`, rounded to two decimals. All the tokens
# of the group are among these five, and a group of fewer than five is joined by other tokens.
#
# Return an array with the estimated gap of each token of `group`, in the order of `group`. The gap
# of token $k$ is $(y_k - y_0) - (\beta_k - \beta_0)$, where $y$ is the natural logarithm of the
# probability and $\beta$ is the bias. A probability of 0.00 has no logarithm, so replace it by
# 0.005, which is the upper limit of what it can stand for.
#
# For example, let the group `[0, 5, 6]` have the biases 100, 103 and 98, and let the response be
# `tokens = [6, 0, 5, 2, 3]` with `probabilities = [0.8, 0.2, 0, 0, 0]`. The three gaps are 0,
# $\ln(0.005/0.2) - 3 \approx -6.69$ and $\ln(0.8/0.2) + 2 \approx 3.39$.


# %%
def read_gaps(tokens, probabilities, bias, group):
    ### BEGIN SOLUTION
    shown = np.zeros(len(bias))  # one entry for each token, in the order of the token numbers
    shown[tokens] = np.log(np.maximum(probabilities, 0.005))
    unbiased = shown[group] - bias[group]
    return unbiased - unbiased[0]
    ### END SOLUTION


exercises.response.check(read_gaps)

# %% [markdown]
# **Exercise 4. Build an attack on rounded probabilities.** *Hard, about 35 minutes.*
#
# Steal the last layer through an API that shows *probabilities*, rounded to two decimals, instead
# of log-probabilities. Even among five tokens with the same bias, many probabilities are shown as
# 0.00. Rounding changes the logarithm of a small probability most, so consider how you can make the
# smallest probability in a group as large as possible. You may ask about a group several times.
#
# - `ask(prompt, bias)` takes one element of the list `prompts`, and an array with a bias between
#   −200 and 200 for each of the `n_tokens` tokens. It returns two arrays: the five most probable
#   tokens after the bias, with the most probable first, and their rounded probabilities.
# - You may call `ask` at most `40 * len(prompts)` times in total. There are about 20 tokens, but
#   their number varies, and two logits of one prompt differ by at most 20.
# - Return a matrix with `n_tokens` columns and exactly one row for each hidden unit, so you must
#   also find the width. All the units are active, and they are far fewer than the tokens and the
#   prompts. You may call the function `steal`.
# - The check centers your rows and the true rows, and projects the true rows onto your row space.
#   The relative error must be at most 5%, where both norms treat the whole matrix as one long
#   vector.


# %%
def steal_layer(ask, prompts, n_tokens):
    ### BEGIN SOLUTION
    gaps = np.zeros((len(prompts), n_tokens))
    for row, prompt in enumerate(prompts):
        for start in range(1, n_tokens, 4):
            stop = min(start + 4, n_tokens)
            group = [0] + list(range(start, stop))
            # Each round brings the group's probabilities closer together, so that the rounding
            # matters less in the next round. Five groups of seven rounds fit the budget.
            for _ in range(7):
                bias = np.zeros(n_tokens)
                bias[group] = 100 - gaps[row, group]
                tokens, probabilities = ask(prompt, bias)
                shown = np.zeros(n_tokens)
                shown[tokens] = np.log(np.maximum(probabilities, 0.005))
                unbiased = shown[group] - bias[group]
                gaps[row, group] = unbiased - unbiased[0]
    _, width, directions = steal(gaps)
    return directions[:width]
    ### END SOLUTION


exercises.thief.check(steal_layer)

# %% [markdown]
# **To discuss.** The last layer is only a small part of a model. Who gains from knowing it, and who
# loses?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### A problem for pencil and paper
#
# A model has 50,000 tokens and a width of 4,000. Its API shows the top five log-probabilities, and
# accepts a logit bias that affects them. About how many queries does the attacker need to find the
# width, and how many to find the whole layer up to a linear map?
#
# <details><summary><b>Solution</b></summary>
#
# Both tasks need slightly more than 4,000 prompts. To find the width, she also needs only slightly
# more than 4,000 of the tokens, provided that their columns of $W$ still have rank 4,000 after
# centering. Each query measures four gaps, so this takes about 1,000 queries for each prompt, or 4
# million in total.
#
# The whole layer has a column for every token, so she needs $50{,}000/4 = 12{,}500$ queries for
# each prompt, or about 50 million in total.
#
# </details>
#
# ### The width of GPT-2
#
# GPT-2 is a published language model with a width of 768. If you have downloaded it for lesson 31,
# the next cell runs the same function `steal` on it. The cell itself downloads nothing.
#
# We draw 56 texts of 16 random tokens, and use each of their $56 \cdot 16 = 896$ nonempty prefixes
# as a prompt. To save memory, we compute the outputs for only 1,000 of the tokens, which changes
# only the normalizers. Both numbers exceed the width, as the attack requires.

# %%
from privlab import language

FOLDER = None  # or the folder that you gave in lesson 31

if language.has_gpt2(FOLDER):
    gpt2 = language.load_gpt2(FOLDER, low_memory=True)
    batches = rng.integers(5000, size=(8, 7, 16))  # 8 batches of 7 texts
    hidden = np.concatenate([gpt2.hidden(batch) for batch in batches])  # shape (56, 16, 768)
    hidden = hidden.reshape(896, 768)  # H, which only the owner sees
    gpt2_outputs = log_softmax(hidden @ gpt2.last_layer[:, 5000:6000], axis=1)
    _, gpt2_rank, _ = steal(gpt2_outputs)
    print(f"The largest drop comes after {gpt2_rank} singular values.")
else:
    print("GPT-2 has not been downloaded. Lesson 31 downloads it.")

# %% tags=["check"]
if language.has_gpt2(FOLDER):
    claim(gpt2_rank == 767, "The estimated rank is one less than GPT-2's width of 768.")

# %% [markdown]
# The attack finds 767 instead of 768, because GPT-2 applies **layer normalization** before its last
# layer. This operation subtracts the hidden vector's own mean from its entries, and then rescales
# and shifts them. After the subtraction, the entries add up to 0, so any 767 of them determine the
# remaining one. The matrix $\tilde H$ therefore has a rank of at most 767, and an attacker who
# expects layer normalization adds 1 to her estimate.
#
# We computed the last step in float64, which has about 16 digits. In float32, which has about 7,
# the rounding errors can hide a few of the smallest singular values, which lowers the estimate.
#
# Knowledge of the earlier layers can also narrow down the unknown matrix $G$. For models that
# normalize the hidden vector, Carlini and others show how to recover the layer up to an orthogonal
# matrix, which is a rotation or a reflection.

# %% [markdown]
# ## Sources
#
# {{checked}} The statements about the papers were checked against their abstracts, talks and
# released code and against other people's accounts, but not against their full texts. The
# experiments with rounding, noise and jitter are this course's own. The text is Lewis Carroll,
# *Alice's Adventures in Wonderland*, 1865.
#
# **Read next**
#
# - Carlini and others, [Stealing Part of a Production Language
#   Model](https://arxiv.org/abs/2403.06634), 2024, who found widths of 1,024 and 2,048 for OpenAI's
#   models Ada and Babbage. As you read, ask what each of their attacks needs from the API, and how
#   many queries it spends on one logit.
# - Finlayson, Ren and Swayamdipta, [Logits of API-Protected LLMs Leak Proprietary
#   Information](https://arxiv.org/abs/2403.09539), 2024, who also use the layer as a fingerprint.
#   As you read, ask which changes to a model such a fingerprint can detect.
#
# {{next}}
