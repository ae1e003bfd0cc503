"""Disease groups, one for each worker of a hierarchy."""

import torch
from scipy.cluster.hierarchy import cut_tree, ward
from torch import Tensor

from .cohort import Cohort


def disease_groups(cohort: Cohort) -> Tensor:
    """Each disease's group, counted from 0: the data's own, or else √diseases clusters.

    The clusters are Ward's, on the direction of each disease's symptom frequencies.
    """
    if cohort.groups:
        names = sorted(set(cohort.groups))
        return torch.tensor([names.index(group) for group in cohort.groups])
    count = len(cohort.diseases)
    profiles = torch.nn.functional.normalize(cohort.share(cohort.present, cohort.disease, count))
    return torch.from_numpy(cut_tree(ward(profiles.numpy()), round(count**0.5))[:, 0]).long()
