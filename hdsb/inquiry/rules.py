"""The safety rules: which steps must come first, and which are not offered, whatever the policy.

A policy only orders the steps within a tier, and says when the optional ones are no longer worth
their cost.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..reasoning.blocks import Numbers
from .prospect import BLOCKED, Indices, Mask, Prospect

#: A step addresses an open risk if it removes this share of the uncertainty about it.
ADDRESSES = 0.02
#: A test must also remove this share, or have this chance of excluding the risk.
TEST_ADDRESSES = 0.1
#: A step is redundant if awaited results would leave it less than this share of its value.
REDUNDANT = 1 / 3
#: A risk is pressing at this many times the odds of its threshold, which is more than even a good
#: screening test could undo. Its decisive step then waits for nothing cheaper.
PRESSING = 10
#: A step is decisive if it removes this share of the uncertainty.
DECISIVE = 1 / 3
#: A risk this probable waits for the clinician's judgement, and calls only for a decisive test.
PROBABLE = 0.9
#: At this probability it calls for none.
NEARLY_CERTAIN = 0.999
#: A bedside step goes before the decisive one if it tells this share of what that would.
QUICK_LOOK = 1 / 4
#: A step that does harm waits for awaited results with this chance of excluding the risk.
WORTH_WAITING = 0.05
#: A question or sign is owed if it has this chance of reopening an excluded risk.
REOPENS = 0.02
#: So is one that tells this many bits about the risk, for each unit of its threshold. A rare
#: and deadly disease may need two answers to reopen, so that no single one has the chance above.
SCREENS = 0.08
#: So is one that tells, for its cost, this multiple of `least_value`. It may not change the
#: network's answer, but it is how a disease that the network lacks comes to light.
TELLING = 32
#: A step of an earlier stage goes first if it tells this share of what a later one would.
MATCHES = 3 / 4
#: A test is not offered if `CHASES` of what it tells is about risks that are under `REMOTE` of
#: their thresholds.
CHASES, REMOTE = 1 / 3, 1 / 2
#: A step that tells fewer bits than this tells nothing.
NOTHING = 1e-6

TEST = 2


class Tier(IntEnum):
    """Lower goes first."""

    TRIAGE = 0
    QUICK_LOOK = 1
    DECISIVE = 2
    RISK = 3
    #: A test for an open risk that a question or sign may yet spare.
    RISK_LATER = 4
    REPEAT = 5
    OPTIONAL = 6
    #: An optional step that waits while one of an earlier stage is telling, owed or as good.
    LATER_STAGE = 7
    NOT_OFFERED = 8


@dataclass(frozen=True, eq=False)
class Ruling:
    #: Each step's `Tier`, as (steps, patients).
    tier: Indices
    #: Optional steps that are still taken when the policy would stop.
    owed: Mask
    #: The share of each risk that a step addresses, as (risks, steps, patients); mostly zero.
    addresses: Numbers
    #: Where a step could reopen an excluded risk, in the same shape.
    reopens: Mask

    @property
    def first_tier(self) -> Indices:
        """The tier that the next step comes from, as (patients,)."""
        first: Indices = self.tier.min(axis=0)
        return first


def apply_rules(prospect: Prospect) -> Ruling:
    """Every tier but triage and repeats, which do not depend on the beliefs."""
    facts, offer, added = prospect.facts, prospect.offer, prospect.added
    askable = offer.unasked & (offer.first != BLOCKED)
    worth_harm = added / offer.cost >= prospect.least_value
    optional = askable & (added > NOTHING) & (added >= REDUNDANT * prospect.whole)
    acceptable = np.isfinite(offer.burden) & (worth_harm | ~facts.harmful)
    optional &= acceptable & offer.of_first(acceptable)
    tier = np.where(optional, Tier.OPTIONAL, Tier.NOT_OFFERED)
    clinical, addresses = facts.stage < TEST, np.zeros_like(prospect.excludes)
    tier[_chases_the_excluded(prospect) & ~clinical] = Tier.NOT_OFFERED
    if prospect.doubt.open.any():
        addresses, held_back = _addressing(prospect, askable)
        addressing = addresses > 0
        tier[held_back] = Tier.NOT_OFFERED
        tier[addressing.any(axis=0)] = Tier.RISK_LATER
        tier[(addressing & ~_may_be_spared(prospect, addressing, clinical)).any(axis=0)] = Tier.RISK
        quick_look, decisive = _pressing(prospect, addresses)
        tier[decisive] = Tier.DECISIVE
        tier[quick_look] = Tier.QUICK_LOOK
    optional = tier == Tier.OPTIONAL
    telling = optional & clinical & (added / offer.cost >= TELLING * prospect.least_value)
    reopens = _could_reopen(prospect)
    screens = optional & clinical & reopens.any(axis=0)
    owed = (telling | screens) & prospect.cautious
    stage = np.where(telling | owed, facts.stage, TEST).min(axis=0)
    waits = (facts.stage > stage) | _matched_earlier(prospect, optional)
    tier[optional & waits] = Tier.LATER_STAGE
    return Ruling(tier, owed & (tier == Tier.OPTIONAL), addresses, reopens)


def _could_reopen(prospect: Prospect) -> Mask:
    doubt, risks = prospect.doubt, prospect.risks
    screens = prospect.each[risks] >= SCREENS * doubt.limit[risks, None]
    return (prospect.reopens >= REOPENS) | (screens & doubt.excluded[risks, None])


def _matched_earlier(prospect: Prospect, optional: Mask) -> Mask:
    """Where the most telling step of an earlier stage would tell much the same, for no more."""
    stage, each, burden = prospect.facts.stage, prospect.each, prospect.offer.burden
    matched = np.zeros_like(optional)
    for earlier in range(int(stage.min()), int(stage.max())):
        among = optional & (stage == earlier)
        best = (prospect.added * among).argmax(axis=0)[None]
        shared = np.minimum(each, np.take_along_axis(each, best[None], axis=1)).sum(axis=0)
        no_dearer = np.take_along_axis(burden, best, axis=0) <= burden
        matched |= among.any(0) & (stage > earlier) & no_dearer & (shared >= MATCHES * each.sum(0))
    return matched


def _chases_the_excluded(prospect: Prospect) -> Mask:
    """Under its threshold, testing for a risk is held to do more harm than good."""
    doubt, risks = prospect.doubt, prospect.risks
    remote = doubt.probability[risks] < REMOTE * doubt.limit[risks]
    bits = (prospect.each[risks] * remote[:, None]).sum(axis=0)
    chases: Mask = bits > CHASES * prospect.each.sum(axis=0)
    return chases


def _addressing(prospect: Prospect, askable: Mask) -> tuple[Numbers, Mask]:
    """`Ruling.addresses`, and the harmful steps that must wait for something harmless."""
    doubt, facts, offer = prospect.doubt, prospect.facts, prospect.offer
    risks, awaited = prospect.risks, prospect.awaited
    shares = alone = prospect.shares[risks]
    if awaited:
        # No one should wait for a slow result to rule out what a quicker step could.
        beside = awaited.each[risks] / doubt.entropy[risks, None]
        shares = np.where(awaited.quicker, alone, beside)
    addresses = doubt.open[risks, None] & askable & (shares >= ADDRESSES)
    addresses &= shares >= REDUNDANT * alone
    addresses &= (facts.stage < TEST) | (np.maximum(alone, prospect.excludes) >= TEST_ADDRESSES)
    probability, harmless = doubt.probability[risks, None], ~facts.harmful
    worth_harm = shares / offer.cost >= prospect.least_value
    confirms = (facts.stage == TEST) & (probability < NEARLY_CERTAIN)
    unsettled = probability < PROBABLE
    addresses &= ((alone >= DECISIVE) & (confirms | unsettled)) | (
        (harmless | worth_harm) & unsettled
    )
    waits = _may_be_spared(prospect, addresses, harmless)
    if awaited:
        worth_waiting = (awaited.excludes >= WORTH_WAITING) & (doubt.urgency < PRESSING)
        waits |= worth_waiting[risks, None] & facts.harmful
    return shares * (addresses & ~waits), np.asarray((addresses & waits).any(axis=0))


def _may_be_spared(prospect: Prospect, addresses: Mask, by: Mask) -> Mask:
    """Where one of the steps `by` is likely enough to exclude the risk to be tried first.

    It is if its chance of sparing the dearer step pays for its own cost.
    """
    offer = prospect.offer
    chance = prospect.excludes * (addresses & by & np.isfinite(offer.burden))
    best = (chance / offer.cost).max(axis=1, keepdims=True)
    calm = prospect.doubt.urgency[prospect.risks, None] < PRESSING
    spared: Mask = (best * offer.cost >= 1) & ~by & calm
    return spared


def _pressing(prospect: Prospect, addresses: Numbers) -> tuple[Mask, Mask]:
    """The quick looks and the decisive step of the most pressing risk that has one."""
    urgency = prospect.doubt.urgency[prospect.risks] * (addresses.max(axis=1) >= DECISIVE)
    shares = np.take_along_axis(addresses, urgency.argmax(axis=0)[None, None], axis=0)[0]
    pressed, best = urgency.max(axis=0) >= PRESSING, shares.max(axis=0)
    quick_look = pressed & prospect.facts.bedside & (shares >= QUICK_LOOK * best)
    return quick_look, pressed & (shares == best)
