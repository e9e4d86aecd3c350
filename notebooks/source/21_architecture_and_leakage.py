# /// lesson
# part = "Who is at risk"
# question = "Does a network's architecture change what it leaks?"
# minutes = 115
# builds_on = ["14", "19"]
# lecture_minutes = 70
# show = """
#   the median LOOD as the depth grows. Then set the depth to 20 and switch from normalized to raw
#   kernels, which reverses the order of ReLU and GeLU.
# """
# misconception = """
#   that one activation function always leaks more than another. The order depends on what is held
#   equal.
# """
# discussion = """
#   first, we found this result for Gaussian processes that approximate infinitely wide networks,
#   on one data set and with one variance of the weights. Other choices can change the order of the
#   architectures. Second, a median says nothing about the most exposed records. Third, LOOD
#   describes one random prediction and is not a guarantee. The stronger attacker of lesson 20
#   reconstructs even records whose LOOD is small.
# """
# ///

# %% [markdown] tags=["slide"]
# # 21 · Architecture and leakage
#
# An engineer at the clinic changes the **architecture** of its neural network, by replacing the
# activation function and adding some layers. The accuracy stays the same, so nobody reviews the
# change. **Has the patients' risk also stayed the same?**
#
# To find out by attacks, we would have to train thousands of networks for each architecture. We
# will instead approximate a network by a Gaussian process, for which lesson 19 gives each record's
# leave-one-out distinguishability (LOOD). After this lesson you will be able to:
#
# - compute the kernel of a wide network, and explain how its depth affects the LOOD;
# - test this approximation on networks that are really trained, and say what the test leaves open;
# - compute a network's neural tangent kernel, and use it to predict what training memorizes.
#
# *{{time}} There are two sittings, which build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the architecture, the training settings, Maria's record and all the other records, but not the random initial weights |
# | **can** | choose one query, and see the trained model's prediction for it |
# | **wants** | to decide whether Maria's record is a member of the training set |

# %% [markdown]
# ## A wide random network is a Gaussian process
#
# Before training, a network's weights are random, so the network is a random function. Its
# architecture therefore defines a distribution over functions, like the prior of lesson 19. We will
# find this distribution, starting with one hidden layer.

# %% [markdown] tags=["slide"]
# > **Definition (Random network).** The input $x$ has $p$ features, and the number $m$ of hidden
# > units is the **width**. Unit $j$ computes a score $s_j$ and applies an **activation function**
# > $\psi$ to it, such as the ReLU, $\psi(s) = \max(0, s)$. The output $f$ is a single number:
# >
# > $$s_j(x) = \sum_{i=1}^p x_i W_{ij}, \qquad h_j(x) = \psi\big(s_j(x)\big), \qquad f(x) = \sum_{j=1}^m w_j\, h_j(x).$$
# >
# > There are no intercepts. All the weights are independent Gaussians with mean 0. Their variance
# > is 2 divided by the number of their layer's inputs, which is $2/p$ for $W_{ij}$ and $2/m$ for
# > $w_j$.

# %% [markdown]
# We fix the inputs and treat the weights as random. Each unit has its own weights, so $f(x)$ is a
# sum of $m$ independent terms with the same distribution and mean 0. By the central limit theorem,
# this sum is nearly Gaussian when $m$ is large, and the outputs for several inputs are nearly
# jointly Gaussian. As the width grows, the network thus approaches a Gaussian process.
#
# The kernel of this process is the covariance of the outputs for two inputs $x$ and $x'$. Both have
# mean 0, so their covariance is the expectation of their product. We multiply the two sums, and use
# that the weights $w_j$ are independent of the hidden values:
#
# $$\mathbb{E}[f(x) f(x')] = \sum_j \sum_l \mathbb{E}[w_j w_l]\; \mathbb{E}[h_j(x)\, h_l(x')].$$
#
# If $j \ne l$, then $\mathbb{E}[w_j w_l] = 0$, because the two weights are independent with mean 0.
# The remaining $m$ terms are all equal, and each has the factor $\mathbb{E}[w_j^2] = 2/m$, so $m$
# cancels.

# %% [markdown] tags=["subslide"]
# > **Definition (NNGP kernel).** The **neural network Gaussian process (NNGP) kernel** is the
# > covariance of an infinitely wide network's outputs, over its random weights. For one hidden
# > layer, with $s$ the score of any one unit,
# >
# > $$k(x, x') = 2\; \mathbb{E}\big[\psi(s(x))\; \psi(s(x'))\big].$$

# %% [markdown]
# ### The kernel of a ReLU layer
#
# To evaluate this expectation, we need the distribution of the two scores. They are weighted sums
# of the same Gaussian weights, so they are jointly Gaussian with mean 0. When we multiply the two
# sums, the terms with different weights vanish again, which leaves
#
# $$\mathbb{E}[s(x)\, s(x')] = \frac{2}{p} \sum_i x_i x'_i = \frac{2}{p}\, \lVert x \rVert\, \lVert x' \rVert \cos\theta,$$
#
# where $\theta$ is the angle between the inputs. In this sitting, every input has the norm
# $\sqrt{p}$, like the photos of lesson 19, so this covariance is $2\cos\theta$. Setting $x' = x$
# shows that each score has variance 2. The **correlation** $\rho$ of the scores, which is their
# covariance divided by both standard deviations, is therefore $\cos\theta$. (This $\rho$ is
# unrelated to the zCDP parameter of lessons 15 and 18.) For the ReLU, the expectation is a known
# integral, which we use without proof.

# %% [markdown] tags=["slide"]
# > **Theorem (Correlation after a ReLU layer).** Let the scores for two inputs have variance 2 and
# > correlation $\rho$, and let $\theta = \arccos\rho$. Then the outputs also have variance 2. Their
# > covariance is $k(x, x') = 2\rho_\text{next}$, where their correlation is
# >
# > $$\rho_\text{next} = \frac{\sin\theta + (\pi - \theta)\cos\theta}{\pi}.$$
#
# > **Example.** The inputs $(1, 1)$ and $(1, -1)$ have $p = 2$ features and the norm $\sqrt{2}$.
# > Their dot product is 0, so $\rho = 0$ and $\theta = \pi/2$. Then
# > $\rho_\text{next} = (1 + 0)/\pi \approx 0.32$, and $k(x, x') \approx 0.64$.

# %% [markdown]
# The scores in this example are independent, and yet the outputs are correlated. The reason is that
# a ReLU is never negative. Whenever a unit's score is positive for both inputs, the unit moves both
# outputs in the same direction, which is given by the sign of $w_j$. To test the theorem, we
# draw 4,000 random networks of width 200, and measure the covariance matrix of the two outputs.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import leave_one_out, lesson_seed
from privlab.explorers import palette, use_course_style

use_course_style()
rng = np.random.default_rng(lesson_seed())

# %% tags=["subslide"]
two_inputs = np.array([[1.0, 1.0], [1.0, -1.0]])  # one input in each row
p = 2
m = 200
random_outputs = np.zeros((4000, 2))  # shape (networks, inputs)
for draw in range(4000):
    W = rng.normal(0, np.sqrt(2 / p), size=(p, m))
    w = rng.normal(0, np.sqrt(2 / m), size=m)
    hidden = np.maximum(0, two_inputs @ W)  # shape (inputs, m)
    random_outputs[draw] = hidden @ w

print("measured covariance matrix:")
print(np.cov(random_outputs.T).round(2))

# %% tags=["check"]
from privlab import claim

claim(
    np.allclose(np.cov(random_outputs.T), [[2, 2 / np.pi], [2 / np.pi, 2]], atol=0.25),
    "The measured variances are near 2, and the measured covariance is near 0.64.",
)

# %% [markdown]
# ### More layers
#
# The **depth** of a network is its number of hidden layers. A score in a second hidden layer is a
# weighted sum of the first layer's values, with weights of variance $2/m$, exactly like the output
# that we have just studied. In a wide network, these scores are therefore Gaussian with variance 2
# and correlation $\rho_\text{next}$, so we can apply the theorem again, once for each layer.

# %% [markdown] tags=["subslide"]
# > **Example (Depth).** After one ReLU layer, our two inputs have $\rho \approx 0.318$. For the
# > second layer, we take $\theta = \arccos 0.318 \approx 1.247$, and obtain
# >
# > $$\rho_\text{next} \approx \frac{0.948 + (3.142 - 1.247) \cdot 0.318}{3.142} \approx 0.49.$$
# >
# > A third layer raises the correlation to 0.60, so each layer makes the two outputs more similar.

# %% [markdown]
# The next function repeats this calculation for every pair of a row of `first` and a row of
# `second`. It returns the NNGP kernel of a ReLU network of any depth.


# %% tags=["subslide"]
def relu_kernel(first, second, depth):
    p = first.shape[1]
    rho = first @ second.T / p  # the cosines, because every row has the norm √p
    for _ in range(depth):
        rho = np.clip(rho, -1, 1)  # rounding errors could leave the domain of arccos
        theta = np.arccos(rho)
        rho = (np.sin(theta) + (np.pi - theta) * np.cos(theta)) / np.pi
    return 2 * rho


# %% tags=["check"]
by_depth = [relu_kernel(two_inputs, two_inputs, depth)[0, 1] / 2 for depth in (1, 2, 3)]
claim(np.allclose(by_depth, [0.32, 0.49, 0.60], atol=0.006), "The code agrees with the examples.")
package_kernel = leave_one_out.NNGP("relu", depth=5, bias_variance=0)
claim(
    np.allclose(relu_kernel(two_inputs, two_inputs, 5), package_kernel(two_inputs, two_inputs)),
    "The package's ReLU kernel agrees with ours.",
)

# %% [markdown]
# The package's class `NNGP` does the same for three other activation functions. The **GeLU** is
# $\psi(s) = s\,\Phi(s)$, where $\Phi$ is the cumulative distribution function of the standard
# Gaussian. The GeLU resembles a ReLU with a rounded corner, and is common in language models. The
# functions **erf** and **tanh** are S-shaped, and rise from −1 to 1.

# %% [markdown] tags=["slide"]
# The explorer's left panel shows the four activation functions. Its right panel shows the
# correlation of two outputs against the cosine of the angle between their inputs. Where a curve
# lies above the diagonal, the network has increased the correlation.
#
# **Predict.** The GeLU looks almost like the ReLU. Will their curves in the right panel still be
# similar at depth 30? What will happen to the curves of erf and tanh?

# %% tags=["subslide"]
from privlab.explorers import architecture_and_leakage as explore

explore.folding(relu_kernel)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The curves separate. After 30 ReLU layers, every pair of inputs has a correlation near 1. With our
# variance of the weights, erf and tanh do the opposite, and move the correlations of different
# inputs toward 0. The GeLU lies in between. It raises the correlation of dissimilar inputs, but
# *lowers* that of very similar inputs, since its curve is below the diagonal on the far right.
#
# {{reveal explorer.at(depth=30)}}
#
# </details>

# %% [markdown]
# ## How the correlations affect the LOOD
#
# For the rest of this sitting, we **assume that training draws a function from the posterior** of
# the Gaussian process with the NNGP kernel. Real networks are trained by gradient descent, so this
# is an approximation, which the second sitting will partly test. Under this assumption, lesson 19
# gives a record's LOOD at its own features:
#
# $$\text{LOOD} = \tfrac{1}{2}\big[u - \ln(1 + u)\big] + \tfrac{1}{2}\, u z^2, \qquad u = \frac{v_\text{out}}{\tau^2}.$$
#
# Recall that $v_\text{out}$ is the predictive variance at the record when we leave the record out,
# $\tau^2$ is the noise variance, and $z$ is the standardized leave-one-out residual. We want to
# know how the correlations affect $u$. To separate their effect from that of the prior's variance,
# we first give every kernel the same variance.

# %% [markdown] tags=["slide"]
# > **Definition (Normalized kernel).** When all our inputs have the same norm, they also have the
# > same prior variance $k(x, x)$. The **normalized kernel** is $k(x, x')/k(x, x)$, whose values are
# > the correlations of the outputs. We call the kernel without this division the **raw kernel**.

# %% [markdown]
# Consider the simplest case, in which every two records have the same correlation $\rho \ge 0$. We
# can then write the function's value at record $i$ as a sum of two independent Gaussian parts,
#
# $$f(x_i) = F_0 + F_i, \qquad \operatorname{Var}(F_0) = \rho, \qquad \operatorname{Var}(F_i) = 1 - \rho.$$
#
# The part $F_0$ is common to all the records, while each record has its own independent $F_i$. This
# gives the required kernel, because each value has the variance $\rho + (1 - \rho) = 1$, and two
# different values have the covariance $\operatorname{Var}(F_0) = \rho$.
#
# Now we leave out Maria's record. Every other label is $F_0$ plus an independent error, which
# consists of that record's own part and its noise. The average of many such labels reveals $F_0$
# almost exactly. However, none of them contains Maria's own part, which keeps its whole variance
# $1 - \rho$.

# %% [markdown] tags=["subslide"]
# > **Theorem (Equal correlations).** Let a normalized kernel give every two records the same
# > correlation $\rho \ge 0$. As the number of records grows, $v_\text{out}$ approaches $1 - \rho$,
# > and so $u$ approaches $(1 - \rho)/\tau^2$.
#
# > **Example.** Take many records, $\tau^2 = 0.05$ and a leave-one-out residual of $r = 1$.
# >
# > | Correlation $\rho$ | $u$ | $z^2 = r^2/(v_\text{out} + \tau^2)$ | LOOD |
# > |---|---|---|---|
# > | 0 | 20 | 0.95 | 18.0 |
# > | 0.9 | 2 | 6.7 | 7.1 |
# > | 0.99 | 0.2 | 16.7 | 1.7 |

# %% tags=["check"]
relative_variances = []
for rho in (0, 0.9, 0.99):
    label_covariance = rho + (1 - rho + 0.05) * np.eye(500)
    relative_variances.append(1 / (0.05 * np.linalg.inv(label_covariance)[0, 0]) - 1)
claim(
    np.allclose(relative_variances, [20, 2, 0.2], rtol=0.02),
    "With 500 records, the leave-one-out identity gives almost exactly these values of u.",
)

# %% [markdown]
# For the same residual, a higher correlation thus means a smaller LOOD, because the other records
# already determine most of $f$ at Maria's features. The LOOD falls more slowly than $u$, however,
# since that residual is more unexpected for a model that is more certain. If her label contradicts
# the other labels, a higher correlation also enlarges her residual, and her LOOD can then rise.
#
# Real photos have unequal correlations, which we summarize by the eigenvalues of the $n \times n$
# kernel matrix $K$. An *eigenvalue* is a factor by which $K$ scales some vector without changing
# its direction. The $n$ eigenvalues of $K$ are never negative, and their sum is the sum of the
# diagonal, which is $n$ for a normalized kernel.
#
# With equal correlations, $K$ scales a vector of ones by $1 + (n - 1)\rho$. This is the largest
# eigenvalue, and for large $n$ it makes up a fraction of about $\rho$ of the sum. We therefore use
# the **largest eigenvalue's fraction** of the sum as a measure of the overall correlation. If it is
# 100%, all the other eigenvalues are 0, and $K$ has *rank one*.
#
# ## Comparing architectures on photos
#
# We use lesson 19's 500 training photos of T-shirts and shirts, with the labels −1 and +1, and 500
# test photos. We first compute the angles between the photos, which all have the norm $\sqrt{784}$.

# %%
task = leave_one_out.photo_task("shirts")
n_photos, n_pixels = task.X.shape
all_photos = np.vstack([task.X, task.X_test])  # the training photos come first
cosines = all_photos @ task.X.T / n_pixels  # shape (1000, 500)
photo_angles = np.arccos(np.clip(cosines, -1, 1))

# %% [markdown]
# Evaluating a deep kernel for all these pairs would be slow. However, for inputs of norm $\sqrt{p}$
# the kernel depends only on the angle, and not on $p$. We therefore evaluate it at 1,001 angles,
# using inputs with two features on a circle of radius $\sqrt{2}$, and interpolate between them.

# %%
angles = np.linspace(0, np.pi, 1001)
circle = np.sqrt(2) * np.column_stack([np.cos(angles), np.sin(angles)])  # shape (1001, 2)


def kernel_values(activation, depth):
    kernel = leave_one_out.NNGP(activation.lower(), depth, bias_variance=0)  # no intercepts
    value_at_angle = kernel(circle[:1], circle)[0]  # the first point against every point
    return np.interp(photo_angles, angles, value_at_angle)  # shape (1000, 500)


# %% [markdown]
# The function `summarize` fits a Gaussian process with such values, using $A = (K + \tau^2 I)^{-1}$
# and $\alpha = Ay$. The leave-one-out identity gives $v_\text{out} = 1/A_{ii} - \tau^2$ and
# $z^2 = \alpha_i^2/A_{ii}$ for every photo. The function returns the median LOOD, the largest
# eigenvalue's fraction, the test accuracy and the prior variance.

# %%
from scipy.sparse.linalg import eigsh

noise = 0.05  # τ²


# %%
def summarize(values):
    K = values[:n_photos]
    A = np.linalg.inv(K + noise * np.eye(n_photos))
    alpha = A @ task.y
    v_out = 1 / A.diagonal() - noise
    u = v_out / noise
    z_squared = alpha**2 / A.diagonal()
    lood = (u - np.log(1 + u)) / 2 + u * z_squared / 2

    largest_eigenvalue = eigsh(K, k=1, return_eigenvectors=False)[0]
    test_means = values[n_photos:] @ alpha  # the predictive means of the test photos
    accuracy = np.mean(np.sign(test_means) == task.y_test)
    return np.median(lood), largest_eigenvalue / np.trace(K), accuracy, K[0, 0]


# %% [markdown]
# We apply it to four activation functions at seven depths, with both the normalized and the raw
# kernel. The cell fits 56 Gaussian processes, so it takes several seconds.

# %%
results = {}
for activation in ("ReLU", "GeLU", "erf", "tanh"):
    for depth in (1, 2, 3, 5, 10, 20, 30):
        values = kernel_values(activation, depth)
        prior_variance = values[0, 0]  # k(x, x)
        results[activation, depth, "Normalized"] = summarize(values / prior_variance)
        results[activation, depth, "Raw"] = summarize(values)

# %% [markdown] tags=["slide"]
# The explorer shows the median LOOD of the 500 photos on the left, and the largest eigenvalue's
# fraction on the right. The sentence below it gives the test accuracy.
#
# **Predict.** Keep the kernel normalized, and raise the depth to 30. For which activation functions
# will the median LOOD fall, and for which will it rise? Would the test accuracy warn the engineer?

# %% tags=["subslide"]
explore.depth_and_leakage(results)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The median LOOD falls only for the ReLU, whose kernel matrix approaches rank one. For erf and
# tanh, the correlations move toward 0, so the LOOD rises. At depth 30, the largest and the smallest
# median differ by a factor of more than 10, while the accuracies differ by at most 3 percentage
# points. The accuracy would therefore give no warning.
#
# {{reveal explorer.at(activation="ReLU", depth=30)}}
#
# </details>

# %% [markdown]
# The GeLU shows the limits of a summary by one eigenvalue, since its fraction grows and yet its
# LOOD rises a little. Maria's $v_\text{out}$ depends strongly on the photos that are most similar
# to hers, and we saw that a deep GeLU network lowers the correlations of very similar inputs. This
# is a likely reason for the rise beyond depth 5, where those correlations begin to fall.
#
# ### The prior variance matters too
#
# It is tempting to conclude that the GeLU leaks more than the ReLU. The next cell tests this
# conclusion at depth 20, by also showing the raw kernels.

# %% tags=["slide", "exact"]
print("        raw k(x, x)   median LOOD, normalized   median LOOD, raw")
for activation in ("ReLU", "GeLU"):
    normalized_lood, _, _, _ = results[activation, 20, "Normalized"]
    raw_lood, _, _, prior_variance = results[activation, 20, "Raw"]
    print(f"{activation:7} {prior_variance:11.4f} {normalized_lood:25.2f} {raw_lood:18.2f}")

# %% tags=["check"]
claim(
    results["GeLU", 20, "Normalized"][0] > 2 * results["ReLU", 20, "Normalized"][0],
    "With normalized kernels, the GeLU has the larger median LOOD.",
)
claim(
    results["GeLU", 20, "Raw"][0] < results["ReLU", 20, "Raw"][0] / 2,
    "With raw kernels, the GeLU has the smaller median LOOD.",
)

# %% [markdown]
# The order is reversed, because our GeLU layers shrink the variance, while ReLU layers preserve it.
# After 20 GeLU layers, the prior variance has fallen from 2 to 0.0027. Observing labels never
# increases a Gaussian process's variance, so $v_\text{out} \le 0.0027$, and every photo has
# $u \le 0.0027/0.05 = 0.054$, whatever the correlations are. This model explains the labels mostly
# as noise, so it responds little to any one of them.
#
# A statement that one activation function leaks more than another must therefore say what was held
# equal. Our comparison holds for Gaussian processes on these photos, without intercepts and with
# one variance of the weights. A different variance can change the order. Note also that we
# normalized only the output. The *normalization layers* of real networks rescale the hidden values,
# which can change the correlations as well.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - An infinitely wide network with random weights is a Gaussian process, whose NNGP kernel we
#   compute one layer at a time.
# - With our variance of the weights, deep ReLU networks move the correlations toward 1, and deep
#   erf and tanh networks move them toward 0.
# - We assumed that training draws from the posterior. With normalized kernels on our photos, depth
#   then lowered the median LOOD for the ReLU and raised it for the other three functions, at almost
#   the same accuracy.
# - The LOOD also depends on the prior variance relative to $\tau^2$, which can reverse the order of
#   two architectures.

# %% [markdown]
# **This is the place to take a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: networks that are really trained
#
# So far, our networks were infinitely wide, and we assumed that training draws from the posterior.
# We first test whether the resulting LOOD says anything about narrow networks that are trained by
# gradient descent. We then derive a second kernel, which describes small steps of gradient descent.
#
# ### Does the LOOD predict an attack?
#
# We keep 100 photos, and compute their LOOD with the raw NNGP kernel of one ReLU layer. The
# package's function `lood` applies lesson 19's formulas, and returns the LOOD in the field `kl`.

# %%
X = task.X[:100]
y = task.y[:100]
own_kernel = leave_one_out.NNGP("relu", depth=1, bias_variance=0)
theory = leave_one_out.lood(X, y, kernel=own_kernel, noise_variance=noise)

# %% [markdown]
# The package's function `retrain` trains networks with one hidden layer of 64 ReLU units. Each
# starts from its own random weights, and takes 40 steps of gradient descent on the squared error,
# with *momentum*, which adds 90% of the previous step to each step. We train 60 networks on all 100
# photos. For each of the first 50 photos, we train another 30 networks without that photo. This
# makes 1,560 networks, so the cell takes several seconds.

# %%
retrained = leave_one_out.retrain(X, y, records=range(50), random_state=rng)

maria = theory.kl[:50].argmax()  # among these 50 photos, the one with the largest LOOD
predictions_in = retrained.inside[:, maria]  # 60 networks, queried at her photo
predictions_out = retrained.outside[maria, :, maria]  # the 30 without her, queried at her photo

# %% tags=["slide"]
plt.hist(predictions_in, density=True, color=palette.MEMBER, alpha=0.7, label="with her photo")
plt.hist(predictions_out, density=True, color=palette.NON_MEMBER, alpha=0.7, label="without it")
plt.title("The photo with the largest LOOD also changes the predictions of real networks")
plt.xlabel("prediction for Maria's photo")
plt.ylabel("density over the networks")
plt.legend()
plt.show()

# %% [markdown]
# The histograms are samples from the distributions $P$ and $Q$ of lesson 19, whose randomness now
# comes from the initial weights. To attack a photo, we fit one Gaussian to its predictions from the
# networks with it, and another to those from the networks without it. The membership score of a new
# prediction is the ratio of the two densities. (This is the attack LiRA, which lesson 10 studies in
# detail.) We fit on half of the networks, and measure the AUC on the other half. The baseline of
# random guessing has an AUC of 0.5.
#
# We also measure how far each photo moves the networks' mean prediction, which corresponds to
# lesson 19's mean distance. The theory and the measurements have different units, so we only ask
# whether they put the photos in the same order.

# %% [markdown] tags=["subslide"]
# > **Definition (Rank correlation).** Replace each value in two lists by its position in the sorted
# > list. Spearman's **rank correlation** is the correlation of these positions. It is 1 if the
# > lists have the same order, and near 0 if their orders are unrelated.
#
# > **Example.** The LOODs $(2, 30, 5)$ and the AUCs $(0.6, 0.9, 0.8)$ both have the positions
# > $(1, 3, 2)$, so their rank correlation is 1.

# %% [markdown]
# The package's results have a row for each photo that was left out, and a column for each query. We
# take the diagonal, where each photo is its own query.

# %% tags=["subslide"]
from scipy.stats import spearmanr

auc = retrained.attack_auc().diagonal()  # shape (50,)
change = retrained.mean_change().diagonal()  # the absolute change in the mean prediction

attack_correlation = spearmanr(theory.kl[:50], auc).statistic
change_correlation = spearmanr(theory.mean_distance[:50], change).statistic
print(f"rank correlation of the LOOD and the AUC:             {attack_correlation:.2f}")
print(f"rank correlation of the mean distance and the change: {change_correlation:.2f}")

# %% tags=["check"]
claim(auc[maria] > 0.85, "The attack separates the two histograms of Maria's photo well.")
claim(attack_correlation > 0.6, "The LOOD orders the photos roughly as the attack's AUC does.")
claim(change_correlation > 0.7, "The mean distance orders them roughly as the measured change.")

# %% [markdown]
# Both rank correlations are high, so one matrix inverse has predicted fairly well which photos
# these networks expose. Does this success depend on using the kernel of the right architecture? We
# repeat the calculation with two wrong ones.

# %%
kernels = {
    "ReLU, depth 1": own_kernel,
    "ReLU, depth 10": leave_one_out.NNGP("relu", depth=10, bias_variance=0),
    "erf, depth 30": leave_one_out.NNGP("erf", depth=30, bias_variance=0),
}
theories = {}
for name, kernel in kernels.items():
    leakage = leave_one_out.lood(X, y, kernel=kernel, noise_variance=noise)
    theories[name] = (leakage.kl[:50], leakage.mean_distance[:50])

# %% [markdown] tags=["slide"]
# Each dot in the explorer is one photo. Its horizontal position comes from the chosen kernel, and
# its vertical position was measured on the trained ReLU networks of depth 1.
#
# **Predict.** Choose the kernel of an erf network of depth 30. Will the rank correlations fall to
# about 0?

# %% tags=["subslide"]
explore.theory_and_networks(auc, change, theories)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# They remain clearly positive, although they may be somewhat lower. An unusual photo with an
# unexpected label tends to have a large LOOD under all three kernels, so even the wrong kernel
# gives a useful list of the exposed photos.
#
# {{reveal explorer.at(kernel="erf, depth 30")}}
#
# </details>

# %% [markdown]
# This experiment supports using the LOOD to rank the *records* of one architecture. A small LOOD
# does not make a record safe, however. If training went on until it fitted every label exactly, a
# prediction equal to the label would reveal almost any member. Nor have we shown that the LOOD
# ranks *architectures* correctly, because we trained only one. "Going further" reports a larger
# experiment on that question, with mixed results.
#
# ## The neural tangent kernel
#
# We now ask how gradient descent carries one record's label into the predictions for other inputs.
# Our network may have any width and depth, and starts from given weights. We collect all of them in
# one vector $w_0$, and write $f_0(x)$ for the output at these weights.
#
# Let $g(x)$ be the gradient of the *output* $f(x)$ with respect to all the weights, at $w_0$. (In
# lesson 14, $g$ was the gradient of the loss.) If the weights move by a small vector $d$, the
# first-order Taylor approximation of the output is
#
# $$f(x) \approx f_0(x) + g(x) \cdot d.$$
#
# We call the right side the **linearized network**. Consider one gradient step, with the learning
# rate $\eta$, on a record $(x, y)$ with the loss $\frac{1}{2}(f(x) - y)^2$. By the chain rule, the
# gradient of this loss is $(f_0(x) - y)\, g(x)$. The step therefore moves the weights by
# $d = t\, g(x)$, where $t = \eta\,(y - f_0(x))$. At any other input $x'$, the linearized network
# changes by
#
# $$g(x') \cdot d = t\; g(x) \cdot g(x').$$

# %% [markdown] tags=["slide"]
# > **Definition (Neural tangent kernel).** The **neural tangent kernel (NTK)** of a network at the
# > weights $w_0$ is the dot product of the gradients of two outputs,
# >
# > $$\Theta(x, x') = g(x) \cdot g(x').$$
# >
# > It says how strongly a small gradient step on a record at $x$ changes the prediction at $x'$.

# %% [markdown]
# Papers call this the *empirical* NTK, because it belongs to one particular set of weights.
#
# ### Computing the NTK at any depth
#
# The vector $g(x)$ has one entry for every weight, but we can avoid writing it out, as we did for
# the gradient norms in lesson 14. We use that lesson's notation, in which layer $l$ has a row
# vector $h^{(l)}$ as its input and a weight matrix $W^{(l)}$. The *forward pass* starts with
# $h^{(1)} = x$, and repeats
#
# $$s^{(l)} = h^{(l)} W^{(l)}, \qquad h^{(l+1)} = \psi\big(s^{(l)}\big).$$
#
# The last layer has no activation function, and its single score is the output $f(x)$.
#
# Let the score gradient $r^{(l)}$ be the gradient of this output with respect to the scores
# $s^{(l)}$. It is unrelated to the residual $r$ of lesson 19. In the last layer, the score is the
# output itself, so its score gradient is 1. In an earlier layer, the score $s_j^{(l)}$ affects the
# output only through $h_j^{(l+1)} = \psi(s_j^{(l)})$. That value enters each score $k$ of the next
# layer with the weight $W_{jk}^{(l+1)}$, so the chain rule gives
#
# $$r_j^{(l)} = \psi'\big(s_j^{(l)}\big) \sum_k W_{jk}^{(l+1)}\, r_k^{(l+1)},$$
#
# where $\psi'$ is the derivative of $\psi$. Applying this rule from the last layer to the first is
# backpropagation, which is also called the *backward pass*.
#
# A layer's weight $W_{jk}$ occurs only in the score $s_k$, where it is multiplied by $h_j$. The
# derivative of the output with respect to this weight is therefore $h_j r_k$, as in lesson 14. For
# two inputs, we multiply these derivatives and add them over the weights of one layer. The factors
# with the index $j$ separate from those with the index $k$:
#
# $$\sum_j \sum_k h_j(x)\, r_k(x)\; h_j(x')\, r_k(x') = \Big(\sum_j h_j(x)\, h_j(x')\Big) \Big(\sum_k r_k(x)\, r_k(x')\Big).$$
#
# The dot product $g(x) \cdot g(x')$ runs over all the weights, so it has one such term for each
# layer.

# %% [markdown] tags=["slide"]
# > **Theorem (NTK of a fully connected network).** Let the network have one output and no
# > intercepts, and let all its layers be trained. Start with $r = 1$ in the last layer, and compute
# >
# > $$r^{(l)} = \Big(r^{(l+1)} \big(W^{(l+1)}\big)^\top\Big) \odot \psi'\big(s^{(l)}\big),$$
# >
# > where $\odot$ multiplies two vectors entry by entry. Then
# >
# > $$\Theta(x, x') = \sum_{\text{layers } l} \big(h^{(l)}(x) \cdot h^{(l)}(x')\big)\, \big(r^{(l)}(x) \cdot r^{(l)}(x')\big).$$

# %% [markdown]
# We work through a ReLU network with two hidden layers, for the records of Ben and Maria. The
# derivative of the ReLU is 1 for a positive score and 0 for a negative one.

# %% [markdown] tags=["subslide"]
# > **Example (The forward pass).** The three weight matrices are
# >
# > $$W^{(1)} = \begin{pmatrix} 1 & -1 \\ 1 & 2 \end{pmatrix}, \qquad W^{(2)} = \begin{pmatrix} 1 & 1 \\ -3 & 1 \end{pmatrix}, \qquad W^{(3)} = \begin{pmatrix} 2 \\ -1 \end{pmatrix}.$$
# >
# > | | $h^{(1)} = x$ | $s^{(1)}$ | $h^{(2)}$ | $s^{(2)}$ | $h^{(3)}$ | $f_0(x)$ |
# > |---|---|---|---|---|---|---|
# > | Ben | (1, 0) | (1, −1) | (1, 0) | (1, 1) | (1, 1) | 1 |
# > | Maria | (1, 1) | (2, 1) | (2, 1) | (−1, 3) | (0, 3) | −3 |

# %% [markdown] tags=["subslide"]
# > **Example (The backward pass).** Both records start with $r^{(3)} = 1$, which gives
# > $r^{(3)} (W^{(3)})^\top = (2, -1)$.
# >
# > Ben's scores $s^{(2)}$ are both positive, so he has $r^{(2)} = (2, -1)$. The dot products of
# > this vector with the rows of $W^{(2)}$ are 1 and −7. His second score in $s^{(1)}$ is negative,
# > so $r^{(1)} = (1, 0)$.
# >
# > Maria's first score in $s^{(2)}$ is negative, so she has $r^{(2)} = (0, -1)$. The dot products
# > with the rows of $W^{(2)}$ are −1 and −1. Her scores $s^{(1)}$ are both positive, so
# > $r^{(1)} = (-1, -1)$.

# %% [markdown] tags=["subslide"]
# > **Example (The kernel).** In each layer, we multiply the dot product of the two vectors $h$ by
# > the dot product of the two vectors $r$.
# >
# > | Pair | Layer 1 | Layer 2 | Layer 3 | Sum $\Theta$ |
# > |---|---|---|---|---|
# > | Ben and Ben | 1 · 1 | 1 · 5 | 2 · 1 | 8 |
# > | Ben and Maria | 1 · (−1) | 2 · 1 | 3 · 1 | 4 |
# > | Maria and Maria | 2 · 2 | 5 · 1 | 9 · 1 | 18 |

# %% [markdown]
# The last layer's term is simply $\sum_j h_j(x)\, h_j(x')$, because its $r$ is 1. In a wide random
# network, this sum is close to $m$ times the expectation of one term, which makes it $m/2$ times
# the NNGP kernel. The NTK adds the effect of training the earlier layers.
#
# In code, we process all the records at once, so the vectors $h$, $s$ and $r$ become the rows of
# matrices `H`, `S` and `R`. The forward pass keeps each layer's inputs and each hidden layer's
# scores.


# %% tags=["subslide"]
def relu_forward(network, X):
    inputs = [X]  # one matrix H for each layer
    scores = []  # one matrix S for each hidden layer
    for W in network[:-1]:
        S = inputs[-1] @ W  # shape (records, units)
        scores.append(S)
        inputs.append(np.maximum(0, S))
    outputs = inputs[-1] @ network[-1]  # shape (records, 1)
    return outputs[:, 0], inputs, scores


# %% [markdown]
# The backward pass visits the hidden layers in reverse order. Each step uses the weights of the
# *following* layer and the scores of the *current* one.


# %% tags=["subslide"]
def relu_backward(network, scores):
    n_records = len(scores[0])
    R = np.ones((n_records, 1))  # the last layer's score gradients
    score_gradients = [R]
    for layer in reversed(range(len(scores))):
        derivatives = np.where(scores[layer] > 0, 1, 0)  # ψ′ of the ReLU
        R = (R @ network[layer + 1].T) * derivatives  # shape (records, units)
        score_gradients.insert(0, R)  # so that the first layer comes first
    return score_gradients


# %% [markdown]
# The matrix `H @ H.T` holds the dot products of all pairs of rows of `H`, and likewise for `R`. We
# multiply these two matrices entry by entry, and add the layers. The output should show the 8, 4
# and 18 of the example.

# %%
network = [
    np.array([[1.0, -1.0], [1.0, 2.0]]),
    np.array([[1.0, 1.0], [-3.0, 1.0]]),
    np.array([[2.0], [-1.0]]),
]
X_pair = np.array([[1.0, 0.0], [1.0, 1.0]])  # Ben, and then Maria

# %% tags=["subslide", "exact"]
initial_outputs, inputs, scores = relu_forward(network, X_pair)
score_gradients = relu_backward(network, scores)

ntk = np.zeros((2, 2))
for H, R in zip(inputs, score_gradients, strict=True):
    ntk += (H @ H.T) * (R @ R.T)
print(ntk)


# %% tags=["check"]
def outputs_at(weights):
    matrices = [weights[:4].reshape(2, 2), weights[4:8].reshape(2, 2), weights[8:].reshape(2, 1)]
    return relu_forward(matrices, X_pair)[0]


initial_weights = np.concatenate([W.ravel() for W in network])
nudged = [outputs_at(initial_weights + 1e-7 * direction) for direction in np.eye(10)]
gradients = (np.array(nudged) - initial_outputs).T / 1e-7
claim(
    np.allclose(ntk, [[8, 4], [4, 18]]) and np.allclose(gradients @ gradients.T, ntk, atol=1e-4),
    "The example agrees with the code, and with dot products of numerical gradients.",
)

# %% [markdown]
# ### When the linearization fails
#
# According to the NTK, moving the weights by $t$ times Ben's gradient changes Maria's prediction
# from −3 to $-3 + 4t$. The next cell really moves the weights, and compares the two predictions.

# %% tags=["slide"]
step_sizes = np.array([0.05, 0.1, 0.15, 0.2, 0.25, 0.3])  # the values of t
real_predictions = []
for t in step_sizes:
    moved_network = []
    for W, H, R in zip(network, inputs, score_gradients, strict=True):
        ben_gradient = np.outer(H[0], R[0])  # has the shape of W
        moved_network.append(W + t * ben_gradient)
    moved_outputs, _, _ = relu_forward(moved_network, X_pair)
    real_predictions.append(moved_outputs[1])  # Maria's

linearized_predictions = initial_outputs[1] + step_sizes * ntk[0, 1]
print("   t   real network   linearized network")
for t, real, linearized in zip(step_sizes, real_predictions, linearized_predictions, strict=True):
    print(f"{t:4.2f} {real:14.2f} {linearized:20.2f}")

# %% tags=["check"]
gaps = np.abs(real_predictions - linearized_predictions)
claim(
    gaps[step_sizes < 0.18].max() < 0.01 and gaps[step_sizes > 0.18].min() > 0.1,
    "The two predictions agree for small steps, and differ for large ones.",
)

# %% [markdown]
# The predictions agree until $t$ is about 0.19, where Maria's negative score in $s^{(2)}$ becomes
# positive. Her gradient then changes, and the NTK at the initial weights no longer describes the
# network. We can thus rely on it only while the weights stay close to $w_0$. In a very wide network
# with suitably scaled layers, each weight moves so little that the NTK stays almost constant
# throughout training, which we state without proof.
#
# ## Predicting what fine-tuning memorizes
#
# **Fine-tuning** means continuing to train a network from given weights $w_0$ on new records, such
# as the clinic's. We consider a version that penalizes the movement $d = w - w_0$, with a
# regularization strength $\lambda > 0$, and so minimizes
#
# $$\sum_i \big(f(x_i) - y_i\big)^2 + \lambda \lVert d \rVert^2.$$
#
# If the weights move little, we can solve this problem for the linearized network instead. We write
# $g_i$ for $g(x_i)$, and call $e_i = y_i - f_0(x_i)$ the **initial error** of record $i$. Then
# $f(x_i) - y_i \approx g_i \cdot d - e_i$, so the objective becomes
#
# $$\sum_i (g_i \cdot d - e_i)^2 + \lambda \lVert d \rVert^2.$$
#
# **Step 1: set the gradient to zero.** The gradient of this objective with respect to $d$ is
# $2\sum_i (g_i \cdot d - e_i)\, g_i + 2\lambda d$. It is zero when
#
# $$d = \sum_i \alpha_i\, g_i, \qquad \text{where } \alpha_i = \frac{e_i - g_i \cdot d}{\lambda}.$$
#
# **Step 2: solve for the coefficients.** Let $\Theta$ now be the matrix with the entries
# $\Theta_{ij} = g_i \cdot g_j$. The first equation gives
# $g_i \cdot d = \sum_j \Theta_{ij}\,\alpha_j$. Substituting this into the second gives
# $\lambda\alpha = e - \Theta\alpha$, and hence $\alpha = (\Theta + \lambda I)^{-1} e$.
#
# **Step 3: compare with a Gaussian process.** The prediction at a query $x_*$ changes by
#
# $$g(x_*) \cdot d = \sum_i \Theta(x_i, x_*)\, \alpha_i.$$
#
# This is exactly lesson 19's predictive mean $k_*^\top \alpha$, with the NTK as the kernel,
# $\lambda$ in place of $\tau^2$, and the initial errors in place of the labels. We can therefore
# use that lesson's formulas for the mean at a training record. With
# $A = (\Theta + \lambda I)^{-1}$, the prediction at $x_i$ changes by $e_i - \lambda\alpha_i$ if we
# fine-tune on all the records, and by $e_i - \alpha_i/A_{ii}$ if we leave out record $i$. When we
# subtract the second change from the first, $e_i$ cancels.

# %% [markdown] tags=["slide"]
# > **Theorem (Memorization by a linearized network).** Fine-tune the linearized network on the
# > squared error with the penalty $\lambda \lVert w - w_0 \rVert^2$. Let
# > $A = (\Theta + \lambda I)^{-1}$ and $\alpha = Ae$, where $e$ holds the initial errors. The
# > **memorization** of record $i$, which is the prediction at $x_i$ with the record minus the
# > prediction without it, is
# >
# > $$f_\text{in}(x_i) - f_\text{out}(x_i) = \frac{\alpha_i}{A_{ii}} - \lambda\alpha_i.$$

# %% [markdown] tags=["subslide"]
# > **Example.** Ben's label is 1.16 and Maria's is −3.12. The initial outputs were 1 and −3, so
# > $e = (0.16, -0.12)$. With $\lambda = 2$,
# >
# > $$\Theta + \lambda I = \begin{pmatrix} 10 & 4 \\ 4 & 20 \end{pmatrix}, \qquad A = \frac{1}{184}\begin{pmatrix} 20 & -4 \\ -4 & 10 \end{pmatrix}, \qquad \alpha = \begin{pmatrix} 0.02 \\ -0.01 \end{pmatrix}.$$
# >
# > Maria has $A_{22} = 10/184$, so her memorization is $-0.184 + 0.02 = -0.164$. Her record lowers
# > her own prediction by 0.164, which is a movement toward her label.

# %% tags=["check"]
from scipy.optimize import least_squares


def fine_tuned_prediction(rows):
    def residuals(movement):
        errors = np.array([1.16, -3.12]) - outputs_at(initial_weights + movement)
        return np.concatenate([errors[rows], np.sqrt(2) * movement])

    return outputs_at(initial_weights + least_squares(residuals, np.zeros(10)).x)[1]


claim(
    np.isclose(fine_tuned_prediction([0, 1]) - fine_tuned_prediction([0]), -0.164, rtol=0.05),
    "Really fine-tuning this network, with and without Maria, gives the same result within 5%.",
)

# %% [markdown]
# Lesson 19 measured memorization by half the square of this difference, whereas we keep its sign.
# In either form, it compares two predictions and involves no variances. It is therefore not a LOOD,
# and a small value does not limit an attack. For example, an attacker who knew $w_0$ and could
# repeat this fine-tuning exactly would detect any difference at all.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - The NNGP kernel approximates a wide network by a Gaussian process. In that approximation,
#   architectures with almost the same accuracy can have very different LOODs.
# - For our small, briefly trained ReLU networks, the LOOD ranked the records roughly as a real
#   attack did. We did not test whether it ranks architectures correctly.
# - The NTK is the dot product of the gradients of two outputs. For fully connected layers, one
#   forward and one backward pass give it as a sum with one term for each layer.
# - If the weights move little, fine-tuning on the penalized squared error acts like a Gaussian
#   process's mean with the NTK. One matrix inverse then predicts every record's memorization.
# - None of these measurements is a privacy guarantee.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import architecture_and_leakage as exercises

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
# **Exercise 1. The depth that reaches a correlation.** *Easy, about 10 minutes.*
#
# A wide ReLU layer turns a correlation $\rho = \cos\theta$ into
# $(\sin\theta + (\pi - \theta)\cos\theta)/\pi$. Two inputs start with the given `correlation`.
# Return the smallest number of layers after which their correlation is at least `target`, which is
# below 1. The answer is 0 if the correlation is already large enough. Afterward, try a correlation
# of 0 with the targets 0.9 and 0.99.


# %%
def layers_needed(correlation, target):
    ### BEGIN SOLUTION
    depth = 0
    while correlation < target:
        theta = np.arccos(correlation)
        correlation = (np.sin(theta) + (np.pi - theta) * np.cos(theta)) / np.pi
        depth += 1
    return depth
    ### END SOLUTION


exercises.how_deep.check(layers_needed)

# %% [markdown]
# **Exercise 2. One backward step through tanh.** *Easy, about 10 minutes.*
#
# A hidden layer has the scores `S`, with one row for each record. The following layer computes its
# own scores as `np.tanh(S) @ W_next`. Each row of `R_next` is the gradient of one record's output
# with respect to the scores of that following layer. Return the gradients with respect to `S`, as a
# matrix with the shape of `S`. The derivative of $\tanh(s)$ is $1 - \tanh(s)^2$.


# %%
def backward_step(R_next, W_next, S):
    ### BEGIN SOLUTION
    derivatives = 1 - np.tanh(S) ** 2
    return (R_next @ W_next.T) * derivatives
    ### END SOLUTION


exercises.backward_step.check(backward_step)

# %% [markdown]
# **Exercise 3. Build an audit from the neural tangent kernel.** *Medium, about 30 minutes.*
#
# A network $f$ will be fine-tuned from the weights $w_0$, by minimizing
# $\sum_i (f(x_i) - y_i)^2 + \lambda \lVert w - w_0 \rVert^2$. The matrix `X` has one row for each
# record, the vector `y` holds the labels, and `penalty` is $\lambda$. Without training anything,
# predict each record's memorization, which is the fine-tuned prediction at that record when it is
# in the training set, minus the prediction when it is left out. Return these signed differences as
# an array of shape (records,).
#
# - The list `network` holds the weight matrices at $w_0$, with one or more hidden layers and no
#   intercepts. Each hidden layer turns its input `H` into `activation(H @ W)`. The last matrix has
#   one column and no activation function. All the layers are trained.
# - The function `derivative` is the derivative of `activation`, and both act on each entry of an
#   array. The activation function is not the ReLU, so you need your own forward and backward
#   passes.
# - The weights will move little, so you may use the linearized network. Its kernel matrix $\Theta$
#   holds the dot products of the records' gradients of $f$ at $w_0$.
# - Let $e$ hold the labels minus the outputs at $w_0$, and let $A = (\Theta + \lambda I)^{-1}$ and
#   $\alpha = Ae$. After fine-tuning, label $i$ minus its prediction is $\lambda\alpha_i$ with
#   record $i$, and $\alpha_i/A_{ii}$ without it.
#
# The check really fine-tunes networks of several depths, with and without each record. For each
# network, the norm of your error must be at most 5% of the norm of the true differences.


# %%
def memorization(network, activation, derivative, X, y, penalty):
    ### BEGIN SOLUTION
    inputs = [X]
    scores = []
    for W in network[:-1]:
        S = inputs[-1] @ W
        scores.append(S)
        inputs.append(activation(S))
    outputs = inputs[-1] @ network[-1]
    errors = y - outputs[:, 0]

    R = np.ones((len(X), 1))  # the last layer's score gradients
    ntk = inputs[-1] @ inputs[-1].T  # the last layer's term
    for layer in reversed(range(len(scores))):
        R = (R @ network[layer + 1].T) * derivative(scores[layer])
        H = inputs[layer]
        ntk = ntk + (H @ H.T) * (R @ R.T)

    A = np.linalg.inv(ntk + penalty * np.eye(len(X)))
    alpha = A @ errors
    return alpha / A.diagonal() - penalty * alpha
    ### END SOLUTION


exercises.tangent_audit.check(memorization)

# %% [markdown]
# **To discuss.** A vendor says: "Our network has 30 ReLU layers, which are known to leak less, so
# it needs no differential privacy." Give three reasons to doubt this statement.
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Is the record the best query for a real network?
#
# For a Gaussian process, lesson 19 showed that no query has a larger LOOD than the record's own
# features. That proof does not cover trained networks, so we test them. The next function rotates a
# photo by a given angle toward a second vector, `goal`, while keeping the photo's norm.


# %%
def rotate(photo, goal, degrees):
    parallel_part = photo * (goal @ photo) / (photo @ photo)
    orthogonal_part = goal - parallel_part
    rescaled = orthogonal_part * np.linalg.norm(photo) / np.linalg.norm(orthogonal_part)
    angle = np.radians(degrees)
    return np.cos(angle) * photo + np.sin(angle) * rescaled


# %% [markdown]
# We rotate each of 12 photos by eight angles, either toward random noise or toward a test photo.

# %%
rng = np.random.default_rng(lesson_seed())
goals = {
    "toward noise": rng.normal(size=(12, n_pixels)),
    "toward another photo": task.X_test[:12],
}
queries = {}
for direction in goals:
    for degrees in (0, 10, 20, 30, 45, 60, 75, 90):
        for record in range(12):
            goal = goals[direction][record]
            queries[direction, degrees, record] = rotate(X[record], goal, degrees)

# %% [markdown]
# For comparison, we need the best attack on the Gaussian process at each query. "Going further" in
# lesson 19 defined $u_* = v_\text{out}/v_\text{in} - 1$ at any query, and showed that
# $(\mu_\text{in} - \mu_\text{out})^2 = u_* z^2\, v_\text{in}$. We shift and rescale the prediction
# so that it has mean 0 and variance 1 without the record. With the record, it then has
#
# $$\text{variance} = \frac{v_\text{in}}{v_\text{out}} = \frac{1}{1 + u_*}, \qquad \text{mean}^2 = \frac{(\mu_\text{in} - \mu_\text{out})^2}{v_\text{out}} = \frac{u_* z^2}{1 + u_*}.$$
#
# The sign of the mean does not affect the AUC, so we take it to be positive. The best attack scores
# a prediction by the ratio of the two Gaussian densities. To compute its AUC without sampling, we
# represent each Gaussian by 500 of its quantiles.

# %%
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

quantiles = norm.ppf(np.linspace(0.001, 0.999, 500))  # of the standard Gaussian
is_member = np.repeat([False, True], 500)


def best_auc(u_star, z_squared):
    mean_in = np.sqrt(u_star * z_squared / (1 + u_star))
    std_in = np.sqrt(1 / (1 + u_star))
    predictions = np.concatenate([quantiles, mean_in + std_in * quantiles])  # out, and then in
    log_ratios = norm.logpdf(predictions, mean_in, std_in) - norm.logpdf(predictions)
    return roc_auc_score(is_member, log_ratios)


# %% [markdown]
# We now train networks with and without each of the 12 photos, which takes several seconds. For
# every query, we keep the AUC in the Gaussian process and the AUC of LiRA on the networks.

# %%
query_rows = list(queries.values())
twelve = leave_one_out.retrain(X, y, records=range(12), queries=query_rows, random_state=rng)
measured_aucs = twelve.attack_auc()  # shape (records, queries)

aucs = {}
for column, (direction, degrees, record) in enumerate(queries):
    query = query_rows[column]
    leakage = leave_one_out.lood(X, y, kernel=own_kernel, noise_variance=noise, queries=[query])
    u_star = leakage.isolation[record]  # the package's name for u_*
    z_squared = leakage.surprise[record]  # the package's name for z²
    predicted_auc = best_auc(u_star, z_squared)
    aucs[direction, degrees, record] = (predicted_auc, measured_aucs[record, column])

# %% [markdown]
# **Predict.** At 30° toward noise, the query is a noisy version of the photo. Will the AUC have
# fallen to the 0.5 of random guessing? Will the networks on the right behave like the Gaussian
# process on the left?

# %%
explore.moving_the_query(aucs)

# %% [markdown]
# <details><summary><b>Answer</b></summary>
#
# On average, the networks behave much like the Gaussian process. The mean AUC is largest at the
# record itself, and is close to 0.5 at 90°. At 30° it is still clearly above 0.5, so an approximate
# version of Maria's photo is enough to obtain evidence about her membership.
#
# The curve of a single photo is irregular, because it is estimated from only 90 networks, and its
# maximum may lie slightly away from 0°.
#
# {{reveal explorer.at(angle=90)}}
#
# </details>

# %% tags=["check"]
predicted_mean, measured_mean = np.mean(list(aucs.values()), axis=0)
claim(
    abs(predicted_mean - measured_mean) < 0.05,
    "Averaged over all the queries, the predicted and the measured AUC are close.",
)

# %% [markdown]
# ### A problem for pencil and paper
#
# Show that a wide ReLU layer raises every correlation that is below 1. Why does it nevertheless
# take many layers to get from 0.9 to 0.99?
#
# <details><summary><b>Solution</b></summary>
#
# Subtracting $\rho = \cos\theta$ from the formula for $\rho_\text{next}$ gives
#
# $$\rho_\text{next} - \rho = \frac{\sin\theta - \theta\cos\theta}{\pi}.$$
#
# This increase is 0 at $\theta = 0$, and its derivative $\theta\sin\theta/\pi$ is positive between
# 0 and $\pi$, so the increase is positive for every $\rho < 1$.
#
# For a small angle, the derivative is about $\theta^2/\pi$, so the increase is about
# $\theta^3/(3\pi)$. The remaining distance $1 - \rho$ is about $\theta^2/2$. One layer therefore
# covers a fraction of about $2\theta/(3\pi)$ of that distance, and this fraction shrinks as $\rho$
# approaches 1.
#
# </details>
#
# ### The paper and this lesson
#
# Ye and colleagues show that the activation function affects the LOOD through the rank of the
# kernel matrix, and that the LOOD agrees with attacks on retrained networks. They use two classes
# of the image data set CIFAR-10, and the ordinary (Pearson) correlation where we use the rank
# correlation.

# %% [markdown]
# **At the paper's scale.** The course's larger experiment on CIFAR-10 trains networks of several
# architectures. At depth 4, the attack's AUC was 0.78 for the ReLU, 0.79 for the GeLU and 0.84 for
# erf. The erf networks thus leaked more at that depth, although they had also fitted their records
# more closely. The AUCs of the ReLU and the GeLU did not differ clearly, whereas their kernels gave
# the different LOODs 1.28 and 1.80. At depth 1, none of the three AUCs differed clearly.
# [All the results](claims.md#leave-one-out) are stored.

# %% [markdown]
# ### If you deploy models
#
# - Repeat your audit when the architecture changes, even if the accuracy stays the same.
# - Use a kernel as a cheap way to find records that a network is likely to expose.
# - Do not treat a small median LOOD as a guarantee for any individual.

# %% [markdown]
# ## Sources
#
# {{checked}} The formulas were also compared with random networks, with numerical gradients and
# with networks that were really trained.
#
# - The NNGP kernel: Lee, Bahri, Novak, Schoenholz, Pennington and Sohl-Dickstein,
#   [Deep Neural Networks as Gaussian Processes](https://arxiv.org/abs/1711.00165), ICLR 2018.
# - The formula for the ReLU: Cho and Saul, *Kernel Methods for Deep Learning*, NeurIPS 2009.
# - The photos: Xiao, Rasul and Vollgraf, *Fashion-MNIST*, 2017.
#
# **Read next**
#
# - Ye, Borovykh, Hayou and Shokri,
#   [Leave-one-out Distinguishability in Machine Learning](https://arxiv.org/abs/2309.17310), ICLR
#   2024. As you read, ask what they hold equal when they compare activation functions.
# - Jacot, Gabriel and Hongler, [Neural Tangent Kernel](https://arxiv.org/abs/1806.07572), NeurIPS
#   2018. As you read, ask how they scale each layer by its width, and how that scaling would change
#   the terms in our sum over the layers.
#
# {{next}}
