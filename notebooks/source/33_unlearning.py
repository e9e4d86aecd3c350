# /// lesson
# part = "Unlearning and private training in practice"
# question = "When someone asks to be deleted, does the model forget her?"
# minutes = 105
# builds_on = ["10", "12"]
# lecture_minutes = 65
# show = """
#   gradient ascent. Ask the class whether an AUC of 0.5 for the loss-threshold attack is enough,
#   and only then show the ROC curve of LiRA.
# """
# misconception = """
#   that deleting a record can only help its owner. An attacker who has kept the old model can
#   compare it with the new one, and may reconstruct the record from the difference.
# """
# discussion = """
#   withdraw the old model, delete her record from the data and its backups, and retrain whatever
#   was fitted on it, including preprocessing and tuning. Tell her that you cannot take back the
#   copies that others have kept, and that comparing them with a new public model may expose her
#   record. Only a guarantee at training time, such as DP, would have limited what those copies
#   reveal.
# """
# ///

# %% [markdown] tags=["slide"]
# # 33 · Unlearning
#
# Maria asks a company to delete her photo. Removing it from the database is easy, but a model has
# already been trained on it. In 2021 the US Federal Trade Commission ordered the photo service
# Everalbum to delete not only users' photos, but also the models that it had built from them.
# **Can a model be made to forget a record, and how would we know?**
#
# After this lesson you will be able to:
#
# - define exact unlearning, and make it cheaper with SISA;
# - test an approximate unlearning method with LiRA;
# - derive the Newton update, which predicts how a deletion changes the weights;
# - reconstruct a deleted photo from the models before and after its deletion.
#
# *{{time}} There are two sittings. We use LiRA and differential privacy (DP) from {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | Maria's record, the records that were kept, and the algorithms for training and for unlearning |
# | **can** | query the model after the deletion, and train shadow models |
# | **wants** | to tell whether Maria's record was deleted, or was never in the training set |
#
# An auditor who tests the company's method has this much knowledge. In the second sitting we meet
# an attacker who knows none of the training records, but has kept the old model.

# %% [markdown]
# ## What it means to forget
#
# **Machine unlearning** changes a trained model in order to remove the effect of some of its
# training records. We judge the result by comparing it with a model that never had those records.
# Training uses random initial weights and random batches, so even two runs on the same data give
# different models. We must therefore compare *distributions* of models.

# %% [markdown] tags=["slide"]
# > **Definition (Exact unlearning).** The records to be deleted are the **forget set**, and the
# > remaining training records are the **retain set**. An unlearning method is **exact** if, for
# > every training set and every forget set, the model that it produces has the same distribution
# > as a model that is trained on the retain set alone. A method that only tries to come close to
# > this distribution is **approximate**.
#
# > **Example.** Suppose that models trained without Maria's photo classify it correctly in 75% of
# > the runs. After exact unlearning, the model also classifies it correctly with probability 75%.
# > A method that always makes the model misclassify her photo is not exact, and that mistake would
# > be evidence that her photo was deleted.

# %% [markdown]
# **Retraining** from new initial weights on the retain set is exact by definition. For a large
# model, however, it is too expensive to repeat at every request. We first test two approximate
# methods, and then look for a way to make retraining cheaper.
#
# ## The experiment
#
# We use the photos of clothing from lesson 10, each with 50 features and one of 100 labels. The
# next cell divides them into a retain set of 900 photos, 200 candidates, 400 validation photos and
# a test set. No model is trained on the last two groups. Each group is an array of row numbers.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import datasets, lesson_seed, membership

rng = np.random.default_rng(lesson_seed())
data = datasets.load("fashion100")
X = data.X.astype(np.float32)  # shape (8000 photos, 50 features)
y = data.y

# One photo of each class comes first, so that the retain set contains every class.
_, first_of_each_class = np.unique(y, return_index=True)
other_rows = np.setdiff1d(np.arange(len(y)), first_of_each_class)
all_rows = np.append(first_of_each_class, rng.permutation(other_rows))
retain_set, candidates, validation_set, test_set = np.split(all_rows, [900, 1100, 1500])

# %% [markdown]
# We train 16 networks on the retain set, and add each candidate to the training sets of a random
# eight of them. A network's forget set consists of the candidates that it was trained on, which are
# about 100. We call these its *deleted* photos, and the other candidates its *non-members*.

# %%
from privlab.network import NetworkClassifier

n_models = 16
in_training_set = np.zeros((n_models, len(candidates)), dtype=bool)
for candidate in range(len(candidates)):
    in_training_set[:, candidate] = rng.permutation(n_models) < 8  # True for 8 of the 16


def train(rows):
    model = NetworkClassifier(128, batch_size=100, epochs=30, random_state=rng)
    return model.fit(X[rows], y[rows])


forget_sets = [candidates[is_included] for is_included in in_training_set]
originals = [train(np.append(retain_set, forget_set)) for forget_set in forget_sets]

# %% [markdown]
# ## Two approximate methods
#
# Both methods change the weights by gradient steps, for which we need two helper functions. The
# first multiplies the gradient of each record's loss by a given factor, and sums the results. The
# second adds a multiple of such a sum to the model's weights. You can follow the lesson without
# knowing how the first function assembles the gradient from the network's layers.


# %%
def gradient_sum(model, rows, factors):
    per_record = model.gradients(X[rows], y[rows])
    factors = factors.astype(np.float32).reshape(-1, 1)  # shape (records, 1)
    for_matrices = []
    for_intercepts = []
    for inputs, output_gradients in zip(per_record.inputs, per_record.slopes, strict=True):
        scaled = factors * output_gradients  # shape (records, outputs of this layer)
        for_matrices.append(inputs.T @ scaled)
        for_intercepts.append(scaled.sum(axis=0))
    return for_matrices + for_intercepts  # a list with one array for each array of weights


def add_to_weights(model, gradient, multiple):
    for weights, part in zip(model.coefs_ + model.intercepts_, gradient, strict=True):
        weights += multiple * part


# %% [markdown]
# **Fine-tuning** continues to train on the retain set alone, in the hope that the effect of the
# forget set fades. We take 50 steps of gradient descent, each on the mean loss of 200 random
# retained photos.


# %% tags=["slide"]
def descend_on_retain_set(model):
    batch = rng.choice(retain_set, 200)
    mean_gradient = gradient_sum(model, batch, np.full(200, 1 / 200))
    add_to_weights(model, mean_gradient, -0.5)  # the learning rate is 0.5


def fine_tune(model, forget_set):
    for _ in range(50):
        descend_on_retain_set(model)
    return model


# %% [markdown]
# **Gradient ascent** moves the weights in the direction that *raises* the loss on the forget set.
# Our version lowers the forget set's mean confidence $\varphi = \ln(p_y/(1 - p_y))$, where $p_y$ is
# the probability of a record's true label. Solving for $p_y$ gives $p_y = 1/(1 + e^{-\varphi})$, so
# the record's loss is $\ell = -\ln p_y = \ln(1 + e^{-\varphi})$. By the chain rule,
#
# $$\nabla \ell = \frac{-e^{-\varphi}}{1 + e^{-\varphi}} \nabla \varphi = \frac{-1}{1 + e^{\varphi}} \nabla \varphi, \qquad \text{so} \qquad -\nabla \varphi = (1 + e^{\varphi}) \nabla \ell.$$
#
# To lower $\varphi$, we therefore follow the gradient of each record's loss, multiplied by
# $1 + e^\varphi$. For example, a photo with $p_y = 0.999$ has $e^\varphi = 999$, so its small
# gradient is multiplied by 1,000. We scale the whole step to a length of 0.1.


# %%
def confidence(model, rows):
    return membership.confidence(model, X[rows], y[rows])


def ascend_on_forget_set(model, forget_set, forget_phi):
    factors = 1 + np.exp(np.minimum(forget_phi, 15))  # the limit of 15 prevents an overflow
    gradient = gradient_sum(model, forget_set, factors)
    squared_length = sum(np.vdot(part, part) for part in gradient)
    add_to_weights(model, gradient, 0.1 / np.sqrt(squared_length))


# %% [markdown]
# Such a step also harms the predictions for other photos, so we follow it by one step of descent on
# the retain set. We must also decide when to stop. A common test is the loss-threshold attack,
# which uses $\varphi$ as the membership score. We let it compare the forget set with the validation
# photos, and stop as soon as its AUC has fallen to 0.5, the AUC of random guessing.

# %% tags=["subslide"]
from sklearn.metrics import roc_auc_score


def gradient_ascent(model, forget_set):
    rows = np.append(forget_set, validation_set)
    is_deleted = np.isin(rows, forget_set)
    for _ in range(200):
        phi = confidence(model, rows)
        if roc_auc_score(is_deleted, phi) <= 0.5:
            break
        ascend_on_forget_set(model, forget_set, phi[is_deleted])
        descend_on_retain_set(model)
    return model


# %% [markdown]
# ## Testing each record separately
#
# Does an AUC of 0.5 show that the model has forgotten? Recall that this AUC is the probability that
# a random deleted photo has a higher confidence than a random non-member. It compares *different*
# photos with each other, so errors in opposite directions can cancel.

# %% [markdown] tags=["slide"]
# > **Example (An AUC of 0.5 without forgetting).** Half of the photos are easy and half are hard,
# > and the table gives invented values of their confidence $\varphi$.
# >
# > | | If the photo is a non-member | If it was trained on and then unlearned |
# > |---|---|---|
# > | easy photo | 6 | 3 |
# > | hard photo | −2 | 1 |
# >
# > Both 3 and 1 are above −2 and below 6. The deleted photo thus has the higher confidence in two
# > of the four possible pairs, and the AUC is 0.5. However, an attacker who knows the table can
# > tell from $\varphi$ with certainty whether a photo was deleted.

# %% [markdown]
# The attacker can estimate such a table with shadow models, as in lesson 10. The only change is
# that she also runs the unlearning method on every shadow model.

# %% [markdown] tags=["subslide"]
# > **Definition (LiRA for unlearning, or U-LiRA).** For a given record, an IN model is a shadow
# > model that was trained on the record *and then unlearned it*. An OUT model went through the same
# > training and unlearning, but never had this record. The attacker fits the Gaussian densities
# > $f_\text{in}$ and $f_\text{out}$ to the confidences of these two groups. The record's membership
# > score is $\ln(f_\text{in}(\varphi)/f_\text{out}(\varphi))$, where $\varphi$ is the victim's
# > confidence.

# %% [markdown]
# If unlearning is exact, then all our networks end with the distribution of a network that is
# trained on the retain set. The IN and OUT distributions are then equal, and no attack on the new
# model alone does better than guessing, apart from sampling error.
#
# To save training time, each of our 16 networks is the victim in turn, and the other 15 serve as
# its shadow models.


# %%
def lira_on_each_model(phi):
    scores = np.zeros(phi.shape)  # shape (models, candidates)
    for victim in range(n_models):
        is_shadow = np.arange(n_models) != victim
        scores[victim] = membership.lira(phi[victim], phi[is_shadow], in_training_set[is_shadow])
    return scores


# %% [markdown]
# The function `audit` applies an unlearning method to a copy of each network. It returns the
# confidences, LiRA's scores, and the mean test accuracy of four of the resulting models.

# %%
from copy import deepcopy


def audit(unlearn):
    models = []
    for original, forget_set in zip(originals, forget_sets, strict=True):
        models.append(unlearn(deepcopy(original), forget_set))
    phi = np.array([confidence(model, candidates) for model in models])
    test_accuracies = [model.score(X[test_set], y[test_set]) for model in models[:4]]
    return phi, lira_on_each_model(phi), np.mean(test_accuracies)


# %% [markdown]
# We audit our two methods together with two baselines, which are doing nothing and retraining. This
# takes several seconds.

# %%
methods = {
    "doing nothing": lambda model, forget_set: model,
    "fine-tuning": fine_tune,
    "gradient ascent": gradient_ascent,
    "retraining": lambda model, forget_set: train(retain_set),
}
audits = {name: audit(unlearn) for name, unlearn in methods.items()}

# %% [markdown] tags=["slide"]
# The explorer's left panel shows the confidences of the deleted photos and of the non-members, over
# all 16 models. Its right panel shows the ROC curves of the loss-threshold attack and of LiRA. It
# starts with models that have unlearned nothing.
#
# **Predict.** Gradient ascent runs until the loss-threshold attack has an AUC of about 0.5. Will
# the AUC of LiRA also fall to 0.5? Afterwards, try the other two methods.

# %% tags=["subslide"]
from privlab.explorers import unlearning as explore

explore.forgetting(audits, in_training_set)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No, LiRA still has an AUC of about 0.7. The two distributions have about the same center, but that
# of the deleted photos is narrower. As in our example, gradient ascent makes the confidence too low
# for easy photos, and leaves it too high for hard ones. These errors repeat from model to model, so
# the shadow models reveal them to LiRA.
#
# {{reveal explorer.at(method="gradient ascent")}}
#
# </details>

# %% [markdown]
# With our settings, fine-tuning hardly forgets, and gradient ascent loses some test accuracy
# without defeating LiRA. Of the four methods, only retraining brings both attacks down to guessing.
# An audit like this can refute a claim of unlearning, but it cannot prove one, because a different
# attack might succeed where ours fail.

# %% tags=["check"]
from privlab import claim

lira_auc = {}
for name, (_, lira_scores, _) in audits.items():
    lira_auc[name] = roc_auc_score(in_training_set.ravel(), lira_scores.ravel())
retrained_loss_auc = roc_auc_score(in_training_set.ravel(), audits["retraining"][0].ravel())
claim(lira_auc["fine-tuning"] > 0.85, "After fine-tuning, LiRA still detects the deleted photos.")
claim(
    lira_auc["gradient ascent"] > 0.63
    and audits["gradient ascent"][2] < audits["doing nothing"][2] - 0.01,
    "Gradient ascent lowers the test accuracy, and LiRA remains better than guessing.",
)
claim(
    abs(lira_auc["retraining"] - 0.5) < 0.06 and abs(retrained_loss_auc - 0.5) < 0.04,
    "After retraining, both attacks have an AUC of about 0.5.",
)

# %% [markdown]
# ## SISA makes retraining cheaper
#
# Retraining is expensive because every record affects the whole model. If we arrange in advance
# that each record affects only a small part of the model, then we need to retrain only that part.

# %% [markdown] tags=["slide"]
# > **Definition (SISA).** Sharded, Isolated, Sliced and Aggregated (SISA) training divides the data
# > into disjoint parts, called **shards**, and trains a separate model on each shard in isolation.
# > To predict, it aggregates the models' outputs, here by averaging their probabilities. To unlearn
# > a record, it retrains only the model of that record's shard.
#
# > **Example.** With 6,000 records in 20 equal shards, a deletion retrains one model on 299 records
# > instead of 5,999, which is about 5% of the work.

# %% [markdown]
# *Slicing* saves more work by adding a shard's records to its training in stages, so that
# retraining can start from a copy of the weights that was saved before the deleted record was first
# used. We leave out slicing.
#
# The other shards' models never used Maria's record, and her shard's model is trained again without
# it. The result thus has the same distribution as SISA training on the retain set, which means that
# the unlearning is exact. This argument needs four conditions.

# %% [markdown] tags=["subslide"]
# 1. **A record's shard depends only on its own ID.** If it depended on the record's position in a
#    table, Maria's presence would have changed the shards of other records.
# 2. **Her shard's model starts from new initial weights**, because its current weights depend on
#    her record.
# 3. **The shards share nothing that was fitted on her record**, such as the means and standard
#    deviations that standardize the features.
# 4. **Who asks for deletion does not depend on the published models.** Suppose, for example, that
#    people leave when their shard's model happens to predict their label well. The models that are
#    not retrained are then those that happened to do badly, unlike a set of newly trained models.

# %% [markdown]
# Each model now learns from fewer records, which may cost accuracy. To measure this cost, we train
# on 6,000 photos and test on 2,000 others. We use the ten original classes of clothing, so that
# even a small shard is likely to contain every class. A photo's ID is its original row number,
# which it keeps when other photos are deleted.

# %%
clothing = datasets.load("fashion10")


def sisa_accuracy(n_shards):
    ids = np.arange(6000)
    summed_probabilities = np.zeros((2000, 10))  # shape (test photos, classes)
    for shard in range(n_shards):
        rows = ids[ids % n_shards == shard]
        model = NetworkClassifier(64, batch_size=50, epochs=10, random_state=rng)
        model.fit(clothing.X[rows], clothing.y[rows])
        summed_probabilities[:, model.classes_] += model.predict_proba(clothing.X[6000:])
    predictions = summed_probabilities.argmax(axis=1)
    return np.mean(predictions == clothing.y[6000:])


# %% tags=["subslide"]
from privlab.explorers import palette, use_course_style

use_course_style()
shard_counts = [1, 5, 20, 50]
accuracies = [sisa_accuracy(n_shards) for n_shards in shard_counts]

plt.plot(shard_counts, accuracies, "o-", color=palette.DEFENSE)
plt.title("With more shards, SISA has a lower test accuracy")
plt.xlabel("number of shards (a deletion retrains one of them)")
plt.ylabel("test accuracy")
plt.show()

# %% [markdown]
# With 50 shards, a deletion needs only one fiftieth of the work, but with our data and settings the
# accuracy is several percentage points lower than that of a single model. A small shard also takes
# fewer steps in ten epochs. With 50 epochs, the 50 shards regain over a third of the lost
# accuracy, but each deletion then needs five times as much work.

# %% tags=["check"]
claim(accuracies[-1] < accuracies[0] - 0.03, "Fifty shards cost over three points of accuracy.")

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Unlearning is exact if the new model has the same distribution as a model that is trained on the
#   retain set alone. Misclassifying the deleted records is not the goal.
# - An AUC of 0.5 for the loss-threshold attack does not show that a model has forgotten. LiRA tests
#   each record separately, and it detected the deleted photos after both of our approximate
#   methods.
# - SISA retrains only one shard. It is exact if shards are assigned by ID, the shard's model starts
#   again, nothing shared was fitted on the record, and requests do not depend on published models.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercise 1. If you close the notebook,
# run the cells above again when you return.
#
# ---
#
# ## Second sitting: what a deletion reveals
#
# The definition of exact unlearning describes the new model *alone*. An attacker who has kept the
# old model holds two results that differ by Maria's record, just as in the differencing attack of
# lesson 12.

# %% [markdown] tags=["slide"]
# | The second attacker | |
# |---|---|
# | **knows** | the training algorithm with its settings, the number of training records, and other, public records from the same distribution, but none of the training records |
# | **can** | read the weights of the model before and after the deletion |
# | **wants** | to reconstruct the deleted record |

# %% [markdown]
# To see what she can learn, we first work out how a deletion changes the weights. The result will
# give the owner another unlearning method, and the attacker a way to reconstruct the record.
#
# ## The Newton update
#
# We now study models whose training finds the exact minimum of a smooth objective. Let $v$ be any
# vector of weights, and let $\ell_i(v)$ be the loss of retained record $i$. The objective on the
# retain set is the sum of these losses, plus a penalty with the regularization strength $\lambda$:
#
# $$F(v) = \sum_i \ell_i(v) + \frac{\lambda}{2} \lVert v \rVert^2.$$
#
# The old weights $w$ minimize $F$ plus Maria's loss, and the retrained weights $w'$ minimize $F$
# alone. We write $g$ for the gradient of Maria's loss at $w$. At a minimum, the gradient of the
# minimized function is zero, which is called **stationarity**. The two minima thus satisfy
#
# $$\nabla F(w) + g = 0 \qquad \text{and} \qquad \nabla F(w') = 0.$$
#
# The deletion must therefore move the weights so that $\nabla F$ changes from $-g$ to 0. To find
# this move, we need to know how a gradient changes with the weights. With a single weight, the
# gradient is a function of one number, and near $w$ we can replace it by its tangent line, whose
# slope is the second derivative of $F$. With several weights, a matrix takes the place of this
# slope.

# %% [markdown] tags=["slide"]
# > **Definition (Hessian and Taylor expansion).** The **Hessian** $H$ of $F$ at $w$ is the matrix
# > of second derivatives, $H_{jk} = \partial^2 F / (\partial v_j \, \partial v_k)$. Its entry
# > $H_{jk}$ is the rate at which entry $j$ of the gradient changes with weight $k$. Adding the
# > effects of all the weights gives the first-order **Taylor expansion** of the gradient,
# >
# > $$\nabla F(v) \approx \nabla F(w) + H (v - w).$$
# >
# > The approximation is good when $v$ is close to $w$. It is exact if $F$ is quadratic, because the
# > Hessian is then the same for all weights.

# %% [markdown]
# We apply this expansion at $v = w'$. By stationarity, its left side is 0 and $\nabla F(w) = -g$:
#
# $$0 \approx -g + H (w' - w).$$
#
# Moving $g$ to the other side, and then multiplying by $H^{-1}$, gives the two forms of our main
# result.

# %% [markdown] tags=["subslide"]
# > **Theorem (Newton update).** Let $w$ and $w'$ be the exact minima with and without Maria's
# > record, for the same $\lambda$. Let $g$ be the gradient of her loss, and $H$ the Hessian of the
# > retain set's objective $F$, both at $w$. If $H$ is invertible, then to first order in $w' - w$,
# >
# > $$H (w' - w) \approx g, \qquad \text{and so} \qquad w' \approx w + H^{-1} g.$$
# >
# > Both equations are exact if $F$ is quadratic.

# %% [markdown]
# The second form is one step of Newton's method for minimizing $F$, and the owner can use it to
# unlearn a record without retraining. Like gradient ascent, it *adds* Maria's gradient to the
# weights, but here $H^{-1}$ determines the direction and the length of the step.
#
# ### The gradient and the Hessian of a linear model
#
# In a linear model, the loss of a record $(x, y)$ depends on the weights only through the number
# $z = v \cdot x$. We give every record a last feature that is always 1, whose weight is the
# intercept. Since $\partial z / \partial v_j = x_j$, each use of the chain rule contributes one
# feature as a factor:
#
# $$\frac{\partial \ell}{\partial v_j} = \frac{d\ell}{dz} \, x_j, \qquad \frac{\partial^2 \ell}{\partial v_j \, \partial v_k} = \frac{d^2\ell}{dz^2} \, x_j x_k.$$
#
# The record's gradient is thus a multiple of $x$, and its Hessian is a multiple of the matrix
# $x x^\top$, whose entries are $x_j x_k$. The penalty has the gradient $\lambda v$ and the Hessian
# $\lambda I$, where $I$ is the identity matrix. We will use two linear models.
#
# - **Ridge regression** predicts $\hat y = z$, and its loss is $(z - y)^2/2$. The first derivative
#   of this loss is $\hat y - y$, and the second is 1.
# - **Logistic regression** has the labels 0 and 1, and gives label 1 the probability
#   $\hat y = e^z/(1 + e^z)$. Its cross-entropy loss is $-\ln \hat y$ for label 1 and
#   $-\ln(1 - \hat y)$ for label 0, and both cases equal $\ln(1 + e^z) - yz$. The first derivative
#   is again $\hat y - y$, and the second is $e^z/(1 + e^z)^2 = \hat y (1 - \hat y)$.

# %% [markdown] tags=["slide"]
# | | Maria's gradient $g$ | Hessian $H$, summed over the retain set |
# |---|---|---|
# | Ridge regression | $(\hat y - y) \, x$ | $\sum_i x_i x_i^\top + \lambda I$ |
# | Logistic regression | $(\hat y - y) \, x$ | $\sum_i \hat y_i (1 - \hat y_i) \, x_i x_i^\top + \lambda I$ |
#
# In both models, Maria's gradient is her feature vector times her **residual** $\hat y - y$, and
# the Hessian can be computed from features and weights, without any labels.

# %% [markdown] tags=["subslide"]
# > **Example (Ridge regression, λ = 1).** The retained records have the features $(0, 1)$ and
# > $(1, 1)$, and the labels 1 and 3. Maria has $x = (2, 1)$ and $y = 6$. Training on all three
# > gives $w = (2, 1)$, so her prediction is $\hat y = 5$ and $g = (5 - 6) \, x = (-2, -1)$. The
# > Hessian is
# >
# > $$H = \begin{pmatrix} 0 & 0 \\ 0 & 1 \end{pmatrix} + \begin{pmatrix} 1 & 1 \\ 1 & 1 \end{pmatrix} + I = \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix}.$$
# >
# > The change $s = H^{-1} g$ solves $2 s_1 + s_2 = -2$ and $s_1 + 3 s_2 = -1$, so $s = (-1, 0)$.
# > The Newton update therefore gives $w' = (2, 1) + (-1, 0) = (1, 1)$.

# %% [markdown]
# The next cell repeats this example, and compares the update with retraining. If the rows of $X$
# are the records' features, then $\sum_i x_i x_i^\top = X^\top X$. Summing the records' gradients
# and the penalty's gradient shows that stationarity for ridge regression reads
# $(X^\top X + \lambda I) v - X^\top y = 0$, where $y$ now holds all the labels. Retraining solves
# this linear system for $v$.

# %% tags=["subslide"]
retained_X = np.array([[0, 1], [1, 1]])
retained_y = np.array([1, 3])
maria_x = np.array([2, 1])
maria_y = 6
w = np.array([2, 1])

g = (w @ maria_x - maria_y) * maria_x
H = retained_X.T @ retained_X + np.eye(2)
w_updated = w + np.linalg.solve(H, g)  # solve(H, g) computes H⁻¹g
w_retrained = np.linalg.solve(H, retained_X.T @ retained_y)
print("Newton update:", w_updated)
print("retraining:   ", w_retrained)

# %% tags=["check"]
retained_gradient = retained_X.T @ (retained_X @ w - retained_y) + w
claim(np.allclose(retained_gradient + g, 0), "The weights (2, 1) are the minimum with Maria.")
claim(np.allclose([w_updated, w_retrained], 1), "The update and retraining both give (1, 1).")

# %% [markdown]
# The two results agree because the objective of ridge regression is quadratic. That of logistic
# regression is not, so its Newton update is an approximate unlearning method. To make the error
# easy to see, we take a single weight, and an unusual record whose deletion moves this weight far.

# %% [markdown] tags=["subslide"]
# > **Example (Logistic regression, λ = 0).** There is one feature and no intercept. Ten retained
# > records have $x = 1$, so all ten have the same $\hat y$. One has the label 1 and nine have the
# > label 0, which gives $\nabla F = (\hat y - 1) + 9 \hat y = 10 \hat y - 1$. Maria has $x = 8$
# > and the label 1.
# >
# > At the weight 0, every record has $\hat y = 1/2$, so $\nabla F = 4$, and Maria's gradient is
# > $g = (1/2 - 1) \times 8 = -4$. These two cancel, so the old minimum is $w = 0$. The Hessian is
# > $H = 10 \times 1/2 \times 1/2 = 2.5$, and the Newton update gives $0 - 4/2.5 = -1.6$.
# >
# > Retraining solves $10 \hat y - 1 = 0$, so $\hat y = 0.1$, and $w'$ is the logit of 0.1, which
# > is $\ln(1/9) \approx -2.2$.

# %% [markdown]
# The next cells draw $\nabla F$ for this example, together with its Taylor expansion at $w = 0$.
# Retraining finds the point where the curve is zero, whereas the Newton update finds the point
# where the straight line is zero. The distance between these two points is the update's error.

# %%
v = np.linspace(-2.8, 0.3, 200)
y_hat = 1 / (1 + np.exp(-v))  # the same as exp(v) / (1 + exp(v))
true_gradient = 10 * y_hat - 1
taylor_expansion = 4 + 2.5 * v  # −g + H (v − w)
zeros = [np.log(1 / 9), -4 / 2.5]  # of the curve, and of the line

# %% tags=["subslide"]
plt.axhline(0, color=palette.BASELINE, linewidth=1)
plt.plot(v, true_gradient, color=palette.VICTIM, label="gradient of F")
plt.plot(v, taylor_expansion, "--", color=palette.DEFENSE, label="its Taylor expansion at w")
plt.plot(zeros, [0, 0], color=palette.HIGHLIGHT, linewidth=5, label="error of the update")
plt.plot([*zeros, 0], [0, 0, 4], "o", color="black")
plt.text(-2.22, 0.3, "retrained w′ ≈ −2.2", ha="right")
plt.text(-1.58, -0.7, "Newton update: −1.6")
plt.text(-0.03, 4.2, "old w = 0", ha="right")
plt.title("The Newton update follows the tangent line, and misses the retrained weight")
plt.xlabel("weight v")
plt.ylabel("gradient without Maria")
plt.legend(loc="upper left")
plt.show()

# %% tags=["check"]
crossings = [np.interp(0, curve, v) for curve in (true_gradient, taylor_expansion)]
claim(
    np.allclose(crossings, zeros, atol=1e-3) and np.allclose(zeros, [-2.2, -1.6], atol=0.01),
    "The curve is zero at about −2.2, and the line is zero at −1.6.",
)

# %% [markdown]
# ## Reconstructing the deleted record
#
# The owner knows $g$ and wants to find $w'$. The attacker has the opposite problem, because she
# sees both $w$ and $w'$, and wants Maria's record. She therefore uses the first form of the
# theorem, in which we substitute the gradient of a linear model:
#
# $$H (w' - w) \approx (\hat y - y) \, x.$$
#
# The right side is Maria's feature vector, multiplied by one unknown number. Because the last
# feature is 1, the last entry of this vector *is* that number. Unless the residual is zero, an
# attacker who knows $H$ can divide by it.

# %% [markdown] tags=["slide"]
# > **Example (Reconstruction).** In the ridge example, the attacker sees $w = (2, 1)$ and
# > $w' = (1, 1)$. Their difference $(-1, 0)$ is not a multiple of Maria's features, but
# >
# > $$H (w' - w) = \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix} \begin{pmatrix} -1 \\ 0 \end{pmatrix} = \begin{pmatrix} -2 \\ -1 \end{pmatrix}.$$
# >
# > The last entry shows that the residual is −1, and dividing by it gives $x = (2, 1)$. The old
# > prediction is $\hat y = w \cdot x = 5$, so the label is $y = 5 - (-1) = 6$. The attacker has
# > recovered the whole record, although the unlearning was exact.

# %% [markdown]
# Our attacker does not know $H$, because it depends on the retained records. However, $H$ is a sum
# of many terms, and public records from the same distribution have about the same average term. If
# the owner had $n$ records before the deletion, and the attacker has $m$ public ones, she estimates
#
# $$\hat H = \frac{n - 1}{m} \sum_{\text{public } i} x_i x_i^\top + \lambda I$$
#
# for ridge regression. The factor turns a sum of $m$ terms into an estimate of a sum of $n - 1$
# terms. It does not apply to $\lambda I$, because the objective contains the penalty only once.
#
# We try this attack on the photos themselves, whose features are 784 pixels and the constant 1. The
# owner trains on 4,000 photos, and the attacker has 4,000 others. Each label is **one-hot**, which
# means that it is a row of ten numbers, with a 1 for the photo's class and 0 elsewhere.

# %%
photos = datasets.load("fashion_bytes")
features = np.ones((8000, 785))  # the last column stays 1, for the intercept
features[:, :784] = photos.X[:8000]
features[:, :784] /= 255
private_X = features[:4000]
public_X = features[4000:]
private_Y = np.eye(10)[photos.y[:4000]]  # shape (4000, 10)
del photos  # to save memory

# %% [markdown]
# The owner fits one ridge regression with $\lambda = 10$ for each of the ten classes, and their
# weights are the columns of a matrix $W$. To unlearn exactly, the owner subtracts the deleted
# photos' terms from both sides of the linear system, and solves it again.

# %%
lam = 10
system_matrix = private_X.T @ private_X + lam * np.eye(785)
right_side = private_X.T @ private_Y
W_before = np.linalg.solve(system_matrix, right_side)  # shape (785, 10)


def retrain_without(rows):
    deleted_X = private_X[rows]
    new_matrix = system_matrix - deleted_X.T @ deleted_X
    new_right_side = right_side - deleted_X.T @ private_Y[rows]
    return np.linalg.solve(new_matrix, new_right_side)


# %% [markdown]
# All ten regressions have the same Hessian, so each column of $H (W' - W)$ is Maria's photo times
# her residual for that class. The attacker takes the longest column of $W' - W$, and multiplies it
# by $\hat H$, in which the factor $3999/4000$ is so close to 1 that we omit it.
#
# To display a photo we do not need its scale, so we avoid dividing by a last entry that is only an
# estimate. We do need its sign, and choose the one that agrees with the mean public photo. An
# attacker who needs the features' actual values, as in Exercise 3, must do the division.

# %% tags=["slide"]
H_estimate = public_X.T @ public_X + lam * np.eye(785)
mean_public_photo = public_X[:, :784].mean(axis=0)


def reconstruct(W_before, W_after):
    change = W_after - W_before  # shape (785, 10)
    longest = np.linalg.norm(change, axis=0).argmax()
    estimated_gradient = H_estimate @ change[:, longest]
    photo = estimated_gradient[:784]
    return photo * np.sign(photo @ mean_public_photo)


# %% [markdown]
# The owner might defend Maria by deleting several photos at once. We therefore run 20 trials, each
# with a different photo as Maria's, and delete it alone, in a group of 3, and in a group of 20.

# %%
trials = rng.choice(4000, (20, 20), replace=False)  # each row is a group that starts with Maria
reconstructions = {}
for group_size in (1, 3, 20):
    reconstructions[group_size] = []
    for group in trials:
        W_after = retrain_without(group[:group_size])
        reconstructions[group_size].append(reconstruct(W_before, W_after))

# %% tags=["check"]
first_x = private_X[0]
first_change = retrain_without([0]) - W_before
hessian_times_change = system_matrix @ first_change - np.outer(first_x, first_x @ first_change)
claim(
    np.allclose(hessian_times_change, np.outer(first_x, first_x @ W_before - private_Y[0])),
    "With the true Hessian, each column of H(W′ − W) is the deleted photo times its residual.",
)

# %% [markdown] tags=["subslide"]
# The explorer starts with a single deletion. Its baseline, on the right, is the public photo that
# is most similar to Maria's, which an attacker would not even know how to select. To test whether
# the reconstruction shows *her* photo and not merely a similar one, the explorer ranks all 8,000
# photos by their correlation with the reconstruction.
#
# **Predict.** Look at a few trials. Will Maria's photo still have rank 1 when 20 photos are deleted
# at once?

# %% tags=["subslide"]
explore.both_versions(reconstructions, trials, features[:, :784], public=range(4000, 8000))

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Usually not. After a single deletion, her photo has rank 1 in most trials, even if the
# reconstruction looks noisier than the public photo. When a group is deleted, $g$ is the sum of the
# group's gradients. The reconstruction is then a mixture of their photos, so it is often blurred.
# In some trials, however, the photo with rank 1 is another one of the group, so the attack exposes
# somebody else.
#
# {{reveal explorer.at(together=20, request=2)}}
#
# </details>

# %% [markdown]
# Deleting in groups is nevertheless no guarantee, because every deleted photo still contributes to
# the change in the weights. In "Going further", an attacker who holds a list of candidates
# identifies most of the 20 deleted photos.
#
# ## Differential privacy limits both attacks
#
# Suppose that training, including any preprocessing, is (ε, δ)-DP for adding or removing one
# record. The distribution of a model that is trained with Maria is then already close to that of a
# model trained without her, so doing nothing is an approximate unlearning method with a guarantee,
# for any one record. The guarantee does not cover a later step of gradient ascent or a Newton
# update, because these steps use the records again, without noise.
#
# Now suppose that the owner deletes Maria's record, retrains with DP, and publishes both versions.
# We compare this with the case in which her record was never in the data set. The second version is
# trained on the same retain set in both cases, so producing it is post-processing as far as her
# record is concerned. Both versions together thus have the guarantee (ε, δ) for Maria, under two
# conditions.

# %% [markdown] tags=["slide"]
# 1. **Each version uses fresh noise.** If both runs use the same seed, their noise is the same, and
#    the difference between the two models can expose Maria again.
# 2. **The schedule does not depend on who asked for deletion, or on whether anyone did.** If a new
#    version appears only after a request, its appearance shows that somebody was in the data set.
#    The owner should therefore retrain at fixed times, with or without requests.
#
# > **Example.** Each of two versions is trained with ε = 1 and $\delta = 10^{-6}$. Maria is only in
# > the first, so she keeps this guarantee. Omar stays and is in both, so basic composition gives
# > him ε = 2 and $\delta = 2 \times 10^{-6}$.

# %% [markdown]
# With more versions, each person's ε and δ add up over all the versions that were trained on that
# person's record. The guarantee is also for one record only. For $k$ deleted records together,
# group privacy gives only $k\varepsilon$, with a much larger δ.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Exact unlearning is a statement about the new model alone, and not about both versions together.
# - Between exact minima of a smooth objective, $H (w' - w) \approx g$. The owner can solve this for
#   $w'$, which is the Newton update. It is exact for ridge and approximate for logistic regression.
# - In these linear models, $g$ is the deleted record's features times its residual. If one record
#   is deleted and its residual is not zero, an attacker with both versions and a good estimate of
#   $H$ can estimate its features.
# - Training every version with DP, fresh noise and a fixed schedule limits what they reveal
#   together about one record, with ε and δ summed over the versions that were trained on it.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import unlearning as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% tags=["subslide"]
exercises.questions.ask(4)

# %% [markdown]
# ## Exercises
#
# {{help}}

# %% [markdown]
# **Exercise 1. A week of deletion requests.** *Easy, about 5 minutes.*
#
# A service trains with SISA on `shards` equal shards, and receives `requests` deletion requests in
# one week. Each request concerns a uniformly random shard, independently of the others. At the end
# of the week, the service retrains every shard that received at least one request. Return the
# expected fraction of the shards that it retrains.


# %%
def expected_work(shards, requests):
    ### BEGIN SOLUTION
    missed_by_one_request = 1 - 1 / shards
    missed_by_all_requests = missed_by_one_request**requests
    return 1 - missed_by_all_requests
    ### END SOLUTION


exercises.busy_week.check(expected_work)

# %% [markdown]
# **Exercise 2. The Newton update for logistic regression.** *Medium, about 15 minutes.*
#
# The weights `w` of a logistic regression minimize the sum of its records' cross-entropy losses
# plus $\frac{\lambda}{2} \lVert w \rVert^2$, where $\lambda$ is `lam`. The model gives label 1 the
# probability $\hat y = 1/(1 + e^{-w \cdot x})$. The last feature is always 1, and the penalty
# includes its weight.
#
# One record, with the features `x` and the label `y` (0 or 1), must be deleted. The rows of
# `retained_X` are the features of all the other records. Return the weights after one Newton
# update, $w + H^{-1} g$. Here $g$ is the gradient of the deleted record's loss, and $H$ is the
# Hessian of the objective on the retain set, both at `w`.
#
# For a matrix `X` with the rows $x_i$ and an array `factors` with one number for each row,
# `(X.T * factors) @ X` computes the sum of the matrices $x_i x_i^\top$, each times its factor.


# %%
def newton_update(w, retained_X, x, y, lam):
    ### BEGIN SOLUTION
    deleted_y_hat = 1 / (1 + np.exp(-x @ w))
    gradient = (deleted_y_hat - y) * x

    y_hat = 1 / (1 + np.exp(-retained_X @ w))
    second_derivatives = y_hat * (1 - y_hat)
    loss_hessian = (retained_X.T * second_derivatives) @ retained_X
    hessian = loss_hessian + lam * np.eye(len(w))
    return w + np.linalg.solve(hessian, gradient)
    ### END SOLUTION


exercises.newton.check(newton_update)

# %% [markdown]
# **Exercise 3. Build the reconstruction attack for logistic regression.** *Hard, about 30 minutes.*
#
# A clinic trained a logistic regression on `n` patients with the labels 0 and 1. It minimized the
# sum of their cross-entropy losses plus $\frac{\lambda}{2} \lVert w \rVert^2$, where $\lambda$ is
# `lam`, and published the weights `before`. It then deleted one patient, retrained with the same
# $\lambda$, and published the weights `after`. The last feature is always 1, and the penalty
# includes its weight. The rows of `public` are the features of other patients from the same
# distribution, whose labels you do not have.
#
# Return a pair that holds your estimate of the deleted patient's features, including the last one,
# and her label. The check attacks three clinics, whose `n` and `lam` differ widely, and the number
# of public patients is in general not `n`. It tries many separate deletions at each clinic, and
# requires at each one that:
#
# - the median relative error of your features, $\lVert \hat x - x \rVert / \lVert x \rVert$, is
#   below 40%, where $\hat x$ is your estimate;
# - at least 80% of your labels are correct. The model misclassifies half of the deleted patients,
#   so its prediction will not tell you the label.


# %%
def deleted_patient(before, after, public, n, lam):
    ### BEGIN SOLUTION
    # Estimate the Hessian of the retain set's objective from the public patients.
    y_hat = 1 / (1 + np.exp(-public @ before))
    second_derivatives = y_hat * (1 - y_hat)
    public_sum = (public.T * second_derivatives) @ public
    identity = np.eye(len(before))
    hessian = (n - 1) / len(public) * public_sum + lam * identity

    # Her gradient is her residual times her features, and her last feature is 1.
    gradient = hessian @ (after - before)
    residual = gradient[-1]
    features = gradient / residual

    # A probability lies between 0 and 1, so the residual is negative exactly when the label is 1.
    label = int(residual < 0)
    return features, label
    ### END SOLUTION


exercises.patient.check(deleted_patient)

# %% [markdown]
# **To discuss.** Anyone has been able to download your model for a year, and now Maria asks you to
# delete her record. What do you do, and what do you tell her?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Identifying the photos in a deleted group
#
# Suppose that 20 photos are deleted at once, and that the attacker also holds a list of 8,000
# candidates, which includes them. She no longer needs to reconstruct a photo, but only to select
# the deleted ones from her list.
#
# Each of the ten columns of $H (W' - W)$ is a linear combination of the 20 deleted photos. These
# columns span a subspace of at most ten dimensions, among the 785 dimensions of the features. We
# expect a deleted photo to lie closer to this subspace than an unrelated photo does. A natural
# score is therefore the length of a candidate's projection onto the subspace, divided by the
# candidate's own length.
#
# However, photos of clothing resemble each other, so many candidates would have a high score merely
# because of what they all have in common. The attacker removes this effect by **whitening**, a
# linear transformation after which the photos vary about equally in every direction. The
# Cholesky decomposition gives a matrix $R$ with $\hat H = R R^\top$, and she replaces every photo
# $x$ by $R^{-1} x$. This transformation turns $\hat H$, which is mainly the sum of the matrices
# $x x^\top$, into $R^{-1} \hat H (R^{-1})^\top = I$.

# %%
groups = trials[:5]
changes = [retrain_without(group) - W_before for group in groups]  # what the attacker observes

R = np.linalg.cholesky(H_estimate)
whitening = np.linalg.inv(R).T  # features @ whitening has the whitened photos as its rows

block_lengths = []
for block in np.split(features, 20):  # working in blocks saves memory
    block_lengths.append(np.linalg.norm(block @ whitening, axis=1))
whitened_lengths = np.concatenate(block_lengths)  # shape (8000,)

# %% [markdown]
# After whitening, the attacker's ten columns are $R^{-1} \hat H (W' - W) = R^\top (W' - W)$. The QR
# decomposition gives an orthonormal basis of their span, and the dot products of a whitened photo
# with the basis vectors are the coordinates of its projection. In each of five trials, we flag the
# 20 candidates with the highest scores, and count how many of them were deleted.

# %%
n_identified = []
for group, change in zip(groups, changes, strict=True):
    basis = np.linalg.qr(R.T @ change).Q  # shape (785, 10)
    coordinates = features @ (whitening @ basis)  # shape (8000, 10)
    scores = np.linalg.norm(coordinates, axis=1) / whitened_lengths
    flagged = np.argsort(scores)[-20:]
    n_identified.append(np.isin(flagged, group).sum())
print(f"deleted photos among the 20 flagged, on average: {np.mean(n_identified):.1f}")

# %% [markdown]
# The baseline of flagging 20 random candidates would find $20 \times 20/8000 = 0.05$ deleted photos
# on average. For this model, a group of 20 thus usually defeats our reconstruction of Maria's
# photo, but does not hide whose photos were deleted. Lesson 20 reconstructs a record from a similar
# difference between two kernel models.

# %% tags=["check"]
claim(np.mean(n_identified) > 12, "The attacker identifies most of the 20 deleted photos.")

# %% [markdown]
# ### A problem for pencil and paper
#
# A service publishes only the mean of 1,000 ages, which is 41.250. After it deletes Maria's record,
# it publishes the mean of the remaining ages, 41.204. How old is Maria, and was the unlearning
# exact?
#
# <details><summary><b>Solution</b></summary>
#
# The sum of the ages was $1000 \times 41.250$ before the deletion and $999 \times 41.204$ after it,
# and the difference is about 87. Rounding the means can change each sum by up to 0.5, so her age is
# 87 to within about one year. The new mean is what it would have been without her, so the
# unlearning was exact, and yet the two versions together reveal her age.
#
# </details>
#
# ### If you must delete records
#
# - Plan for deletion before you train. Note which records each model and each preprocessing step
#   was fitted on, and consider SISA if retraining is expensive.
# - Do not accept an approximate method because of an average, such as its accuracy on the forget
#   set. Test it with an attack that treats each record separately.
# - Assume that someone has kept every version that you have published.

# %% [markdown]
# ## Sources
#
# {{checked}} The Newton update was also compared with retraining. The approximate methods are meant
# for models that train for weeks, and on our small networks they need not save any time.
#
# - SISA: Bourtoule and others, [Machine Unlearning](https://arxiv.org/abs/1912.03817), 2021.
# - Requests that depend on the model: Gupta and others, *Adaptive Machine Unlearning*, 2021.
# - Attacks on two versions: Chen and others,
#   [When Machine Unlearning Jeopardizes Privacy](https://arxiv.org/abs/2005.02205), 2021.
# - The data: Xiao, Rasul and Vollgraf, *Fashion-MNIST*, 2017.
#
# **Read next**
#
# - Hayes and others, [Inexact Unlearning Needs More Careful Evaluations to Avoid a False Sense of
#   Privacy](https://arxiv.org/abs/2403.01218), 2024, which finds that attacks on each separate
#   record are stronger than one attack for all records. As you read, ask how many shadow models
#   their attacker needs, and what happens to the privacy of the records that are retained.
# - Bertran and others,
#   [Reconstruction Attacks on Machine Unlearning](https://arxiv.org/abs/2405.20272), 2024, which
#   reconstructs a record that was deleted from a linear regression. As you read, ask what their
#   attacker uses in place of the Hessian of the private data.
#
# {{next}}
