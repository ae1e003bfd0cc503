import gc
import weakref

import hdsb
from hdsb.case.packing import pack_network
from hdsb.network.derived import MOST_NETWORKS, per_network
from hdsb.ward.patient import new_simulation
from tests.clinic import ward_network


def test_an_answer_is_worked_out_once_for_each_network_and_argument():
    asked = []

    @per_network(2)
    def size(network, extra):
        asked.append((network, extra))
        return len(network.nodes) + extra

    one, other = ward_network(), ward_network()
    questions = [(one, 0), (other, 0), (one, 1)]
    assert [size(*each) - len(one.nodes) for each in questions * 2] == [0, 0, 1] * 2
    assert asked == questions


def test_no_cache_keeps_a_network_once_enough_others_have_been_used(request):
    case = new_simulation(ward_network(), seed=1)
    assert case.assess().next_steps
    gone = weakref.ref(case.network)
    del case
    gc.disable()
    request.addfinalizer(gc.enable)
    for _ in range(MOST_NETWORKS):
        assert gone()
        pack_network(hdsb.Network("other", list(ward_network().nodes.values())))
    assert gone() is None
