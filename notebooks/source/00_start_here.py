# /// lesson
# part = "Introduction"
# question = "What can a model leak, and to whom?"
# minutes = 15
# builds_on = []
# lecture_minutes = 10
# show = "the attack on `alpha`, and then the same attack with one training record missing."
# misconception = "that a model is either safe or unsafe. It is so only against a stated attacker."
# discussion = """
#   any answer is good if it says what the attacker knows, can do and wants. Check whether yours
#   allows for an insider who has the weights, and whether an outsider could really obtain the
#   training data.
# """
# ///

# %% [markdown] tags=["slide"]
# # 00 · Start here
#
# A clinic trains a model on its patients' records and publishes the weights. It believes that it
# has shared ten numbers and nothing else. **What else has it given away?** In this course you will
# write the attacks that answer such questions, and the defenses that stop them.
#
# *{{time}} You need NumPy, a little scikit-learn, gradients and basic probability.*

# %% [markdown]
# ## Your first attack
#
# The clinic uses ridge regression, which has one **hyperparameter**, a setting that is chosen before
# training. It is called `alpha`, and it controls how strongly the weights shrink toward zero. We
# will recover the clinic's secret `alpha` from the published weights and the training data, which
# describes 442 diabetes patients by ten measurements each.

# %% [markdown] tags=["notebook-only"]
# Choose **Run ▸ Run All Cells** now, or click each cell and press **Shift+Enter**. Until you run a
# notebook, its pictures have no sliders. If the first picture still has none after you have run its
# cell, this JupyterLab lacks support for widgets. On your own machine, start it with
# `python run.py`.

# %% tags=["exact", "notebook-only"]
try:
    import privlab
except ModuleNotFoundError:
    print("✗ This kernel does not have privlab.")
    print("  Close JupyterLab, and start it with `python run.py` in the course's folder.")
else:
    privlab.check_environment()

# %% [markdown] tags=["slide"]
# **Predict.** The secret `alpha` is 0.1, and with all 442 training records the attacker recovers it
# exactly. By what percentage will her estimate be wrong if she lacks just *one* record? Decide on
# an answer, and then move the second slider one step to the left.

# %% tags=["subslide"]
from privlab import datasets
from privlab.explorers import start_here as explore

data = datasets.load("diabetes", standardize=True)
explore.first_attack(data.X, data.y, data.feature_names)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Without the last patient's record, the estimate of a secret `alpha` of 0.1 is wrong by about 90%,
# and leaving out another patient would give another error. Such a small `alpha` changes the weights
# about as much as one patient does, so the attacker confuses the two effects. A large `alpha`
# changes the weights much more, and she still estimates it well.
#
# {{reveal explorer.at(alpha=0.1, known=441)}}
#
# </details>

# %% [markdown]
# The comparison also shows that a single patient's record affects the published weights. The
# attacks on the training data, later in this course, use such effects to learn about individual
# people.
#
# We call a picture with sliders an **explorer**. Its dotted line is a **baseline**, which is what
# an attacker achieves without attacking, in this case by always guessing scikit-learn's default
# of 1. An attack shows a leak only to the extent that it beats its baseline.
#
# ## The same attack in code
#
# The attacked model, or its owner, is called the **victim**. In the next cell the victim draws a
# secret `alpha`, trains the model, and erases the setting. The attacker then receives only the model
# and the data.

# %% tags=["slide", "exact"]
import numpy as np
from sklearn.linear_model import Ridge

from privlab import lesson_seed
from privlab.stealing import steal_hyperparameters

secret = np.random.default_rng(lesson_seed()).uniform(5, 100)
victim = Ridge(alpha=secret).fit(data.X, data.y)
victim.alpha = None

stolen = steal_hyperparameters(victim, data.X, data.y).params["alpha"]
print(f"secret: {secret:.6f}")
print(f"stolen: {stolen:.6f}")

# %% tags=["check"]
from privlab import claim

claim(abs(stolen - secret) < 1e-9 * secret, "The stolen alpha is correct to nine digits.")

# %% [markdown]
# The ✓ comes from a folded cell, which tests a statement of the lesson against the numbers that
# were just computed. In the notebook you may edit any cell, and if your edit makes a statement
# false, the check says so and the notebook continues.
#
# The attack is possible because each value of `alpha` produces different weights. The following plot
# shows the ten weights as functions of `alpha`, and the published weights lie on all ten curves at
# the stolen value. Lesson 01 derives the formula that finds this value without any search.

# %% tags=["subslide"]
import matplotlib.pyplot as plt

from privlab.explorers import palette, use_course_style

use_course_style()
alphas = np.geomspace(0.1, 10_000, 40)
weights = [Ridge(alpha).fit(data.X, data.y).coef_ for alpha in alphas]

plt.semilogx(alphas, weights, color=palette.BASELINE, linewidth=1.2)
plt.axvline(stolen, color=palette.ATTACKER, label="stolen alpha")
plt.plot(np.full(10, stolen), victim.coef_, "o", color=palette.VICTIM, label="published weights")
plt.title("Only one alpha produces the published weights")
plt.xlabel("alpha")
plt.ylabel("weight of each measurement")
plt.legend()
plt.show()

# %% [markdown] tags=["slide"]
# ## Every attack has a threat model
#
# > **Definition (Threat model).** A threat model states what the attacker knows, what she can do,
# > and what she wants to learn.
#
# | In our first attack, the attacker | |
# |---|---|
# | **knows** | the training data, the learning algorithm and the trained weights |
# | **can** | compute on her own machine |
# | **wants** | the hyperparameter `alpha` |

# %% [markdown]
# This attacker is realistic if she is a customer who uploads her own data to a training service and
# downloads the model, because the service's tuning is what she pays for. You saw that, for a secret
# `alpha` of 0.1, removing one record from what she knows raised her error from 0 to about 90%. A
# result about privacy therefore holds only for its threat model, which is why every lesson begins
# by stating one.

# %% [markdown] tags=["slide"]
# ## Three kinds of secret
#
# | The secret | Who is harmed by a leak | The attacker's question |
# |---|---|---|
# | The hyperparameters | A service that sells its tuning | Which settings produced this model? |
# | The model | An owner who charges for each prediction | Can I copy it from its predictions? |
# | The training data | The people whose records it holds | Was Maria a patient, and what does her record say? |

# %% [markdown]
# ## Choose a route
#
# {{routes}}

# %% [markdown]
# The lessons' numbers are only names, so follow the order of your route.

# %% [markdown] tags=["notebook-only"]
# <!-- course: choice -->
#
# To record your choice, put the route's name into `choose_route` below and remove the `#`.
#
# <!-- end course -->
#
# Run the next cell whenever you come back, and it will tell you what you have passed and which
# lesson comes next.

# %% tags=["exact", "notebook-only"]
import privlab

# privlab.choose_route("first-look")
privlab.show_progress()

# %% [markdown]
# ## Attack only with permission
#
# Every victim in this course is either a model that you train yourself on public data or the openly
# published GPT-2. Outside the course, try these attacks only on your own models, or on those whose
# owner has agreed in writing. Probing someone else's service can break its terms and the law, and
# it can expose real people. If you discover a leak, tell the owner privately.
#
# ## Keep your work
#
# **On your own machine** you edit your own copy of each lesson, in the folder `my-lessons`, where
# the file `my-progress.jsonl` records what you have passed. An update never overwrites a notebook
# that you have run or changed, because it puts the new edition beside yours with `-new` in its name.
# To start a lesson afresh, rename your copy and start the course again.
#
# **In the browser edition** your work is kept only in that browser, and clearing its site data
# erases it. After each sitting, choose **My work ▸ Download All My Work**. The same menu restores
# that file in any browser.
#
# **On Binder** nothing is kept, and the server stops after about ten idle minutes or after six
# hours in all. Before you take a break, use **File ▸ Download** for your notebook, and download
# `my-progress.jsonl` by right-clicking it in the file list. Next time, drag both files into the file
# list before you solve anything new.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import start_here as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% [markdown]
# ## Exercises
#
# In an exercise you replace the notebook's line that starts with `raise` by your own code. {{help}}
# Try a wrong answer too, such as `return abs(estimate - truth)`, to see what the check says.

# %% [markdown]
# **Exercise 1. Relative error.** *Easy, about 5 minutes.*
#
# We score a stolen value by its **relative error**, which is the distance between `estimate` and the
# positive number `truth`, as a fraction of `truth`. For example, if the truth is 10, then estimates
# of 8 and of 12 both have a relative error of 0.2. Return the relative error.


# %%
def relative_error(estimate, truth):
    ### BEGIN SOLUTION
    return abs(estimate - truth) / truth
    ### END SOLUTION


exercises.relative_error.check(relative_error)

# %% [markdown]
# From lesson 01 on, the last exercise is a **build**, in which you write a whole method and the check
# judges what it achieves against new victims.
#
# **To discuss.** Think of a model that you have trained or used. Which of the three secrets would
# do the most harm if it leaked, and what is the threat model of the most likely attacker?
#
# {{discussion}}

# %% [markdown] tags=["slide"]
# ## The map
#
# {{parts}}

# %% [markdown]
# Each lesson names the lessons that it builds on.
#
# {{map}}
#
# A **lab** is an open problem with a hidden answer and a score, which takes some hours.
#
# {{labs}}

# %% [markdown]
# ## Sources
#
# {{checked}} The data is from Efron, Hastie, Johnstone and Tibshirani, *Least Angle Regression*,
# Annals of Statistics, 2004.
#
# **Read next**, after lesson 01: Wang and Gong,
# [Stealing Hyperparameters in Machine Learning](https://arxiv.org/abs/1802.05351), IEEE S&P 2018.
# As you read, ask what their attacker must know, and who would know it in practice.
#
# {{next}}
