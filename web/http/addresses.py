"""How a tablet finds this laptop."""

import ipaddress
import re
import sys

import ifaddr

LOOPBACK, EVERYWHERE = "127.0.0.1", ("0.0.0.0", "::")
VIRTUAL = re.compile(
    r"^(ap\d|awdl|br-|bridge|cni|docker|feth|ipsec|llw|lx[cd]br|podman|ppp|tap|u?tun|vbox|veth|virbr|vm|vnic|wg|zt)"
    r"|bluetooth|hyper-v|tailscale|tunnel|virtual|vpn|wi-fi direct|wireguard|zerotier",
    re.IGNORECASE,
)
"""Linux and macOS give an interface a short name, and Windows describes it."""
WIFI = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
FIREWALLS = {
    "win32": "Windows 11 calls every new network Public, and keeps tablets out of it. "
    "In Settings > Network & internet > Wi-Fi, open your home network and choose Private network. "
    "Then allow Python in Windows Security > Firewall & network protection > Allow an app through firewall.",
    "darwin": "If the Mac's firewall is on, allow Python in System Settings > Network > Firewall > Options.",
}


def firewall_advice() -> str:
    return FIREWALLS.get(
        sys.platform, "If the laptop has a firewall, open Mothguard's port and the next one."
    )


def no_tablet_advice() -> str:
    return (
        "No tablet yet? It has to be on the same Wi-Fi as this laptop, and not on a guest network, which "
        f"keeps devices apart. {firewall_advice()}"
    )


def home_addresses() -> list[str]:
    """This laptop's addresses, from its list of interfaces. The likeliest on the home network is first."""
    found = [
        (adapter.nice_name, ipaddress.IPv4Interface((ip.ip, ip.network_prefix)))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda it: _doubts(*it))
    return [str(place.ip) for _, place in found if not place.ip.is_loopback and not place.ip.is_link_local]


def _doubts(name: str, place: ipaddress.IPv4Interface) -> tuple[bool, ...]:
    # At home the router has the first address. A laptop that has it is itself a hotspot or a bridge.
    is_router = int(place.ip) == int(place.network.network_address) + 1
    return bool(VIRTUAL.search(name)), is_router, not WIFI.search(name), not str(place).startswith("192.168.")


def addresses_of(host: str) -> list[str]:
    """As they stand in a URL, for a server that listens on `host`."""
    return (home_addresses() or [LOOPBACK]) if host in EVERYWHERE else [in_a_url(host)]


def in_a_url(host: str) -> str:
    """A socket for both kinds of address puts a prefix before the older kind."""
    host = host.removeprefix("::ffff:")
    return f"[{host}]" if ":" in host else host


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
