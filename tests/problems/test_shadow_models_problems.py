import numpy as np
import pytest
from independent import answers
from scipy.special import logit, softmax
from scipy.stats import norm

LESSON = "10"


@answers(LESSON, "From a confidence to a probability of membership")
def test_posterior(mean_in, std_in, mean_out, std_out, prior, p_true):
    member = prior * norm.pdf(logit(p_true), mean_in, std_in)
    non_member = (1 - prior) * norm.pdf(logit(p_true), mean_out, std_out)
    return member / (member + non_member)


@answers(LESSON, "One record's TPR at a low FPR")
def test_best_tpr(mean_in, mean_out, std, fpr, quantile):
    unrounded_fpr = norm.sf(quantile)
    assert fpr == pytest.approx(unrounded_fpr, rel=0.02)
    confidences = np.linspace(-20, 25, 20_001)
    log_in = norm.logpdf(confidences, mean_in, std)
    log_out = norm.logpdf(confidences, mean_out, std)
    highest_ratio_first = np.argsort(log_out - log_in)
    tprs = softmax(log_in)[highest_ratio_first].cumsum()
    fprs = softmax(log_out)[highest_ratio_first].cumsum()
    return np.interp(unrounded_fpr, fprs, tprs)
