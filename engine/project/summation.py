"""What a project counts as net. The window, the command line and Python all sum pay by it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from lithoscope.engine.summaries.pay_options import EVERY_FACIES, PayOptions
from lithoscope.engine.wells.scheme import Scheme


class NetFacies(NamedTuple):
    scheme: Scheme
    """As it was when they were chosen."""
    names: tuple[str, ...]

    def names_in(self, scheme: Scheme) -> tuple[str, ...]:
        """As a later version of the scheme calls them. If it has none of them, summing is refused."""
        names = dict.fromkeys(scheme.name_for(name, self.scheme) for name in self.names)
        return tuple(filter(None, names)) or self.names


@dataclass(frozen=True)
class Summation:
    net: tuple[NetFacies, ...] = ()
    """For each scheme that has a choice, the latest last."""
    options: PayOptions = field(default_factory=PayOptions)
    """Every other choice. They hold for any scheme."""

    def options_for(self, scheme: Scheme) -> PayOptions:
        """Facies chosen in another scheme mean nothing in this one."""
        chosen = [each for each in self.net if scheme.is_version_of(each.scheme)]
        return replace(self.options, net=chosen[-1].names_in(scheme) if chosen else ())

    def with_net(self, scheme: Scheme, net: Sequence[str]) -> Self:
        """A choice of every facies, or of the key ones, goes on meaning that when the scheme changes."""
        is_net = PayOptions(tuple(net)).net_facies(scheme) if net else None
        if is_net is None or is_net.tolist() == [facies.key for facies in scheme.facies]:
            names: tuple[str, ...] = ()
        elif is_net.all():
            names = (EVERY_FACIES,)
        else:
            names = tuple(facies.name for facies, chosen in zip(scheme.facies, is_net, strict=True) if chosen)
        others = (each for each in self.net if each.scheme != scheme)
        return replace(self, net=(*others, NetFacies(scheme, names)))
