"""How a tablet finds this laptop."""

import ipaddress

import ifaddr

VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "tailscale",
    "hyper-v",
    "vmware",
    "virtualbox",
)
NO_TABLET = (
    "No tablet yet? It has to be on the same Wi-Fi as this laptop, and not on a guest network, which keeps "
    "devices apart. If the laptop's firewall asks, allow Python on private networks."
)


def home_addresses() -> list[str]:
    """This laptop's addresses, from its list of interfaces. The likeliest on the home network is first."""
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ipaddress.ip_address(ip.ip).is_loopback
        and not ipaddress.ip_address(ip.ip).is_link_local
    ]
    return [address for _, _, address in sorted(found)]


def addresses_of(host: str) -> list[str]:
    """As they stand in a URL, for a server that listens on `host`."""
    if host in ("0.0.0.0", "::"):
        return home_addresses() or ["127.0.0.1"]
    return [f"[{host}]" if ":" in host else host]
