"""Which address the QR code gives, with interfaces as each system lists them."""

from types import SimpleNamespace

import ifaddr
import pytest

from web.http import addresses

LAPTOPS = {
    "Windows with a hotspot and WSL": {
        "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.178.20/24",
        "Microsoft Wi-Fi Direct Virtual Adapter #2": "192.168.137.1/24",
        "Hyper-V Virtual Ethernet Adapter": "172.22.16.1/20",
    },
    "Windows on a cable, with a VPN": {
        "Realtek PCIe GbE Family Controller": "10.0.0.7/24",
        "TAP-Windows Adapter V9": "192.168.8.6/24",
        "Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.1/24",
    },
    "a Mac that shares its connection": {
        "en0": "10.0.1.14/24",
        "bridge100": "192.168.2.1/24",
        "utun4": "100.101.4.9/32",
        "en5": "169.254.7.7/16",
    },
    "Linux with a second Wi-Fi as a hotspot": {
        "wlp3s0": "192.168.50.23/24",
        "wlx00c0ca": "192.168.12.1/24",
        "br0": "192.168.0.1/24",
        "docker0": "172.17.0.1/16",
    },
    "Linux with a tethered phone": {"wlan0": "10.0.0.9/24", "enx0a1b2c": "192.168.42.129/24"},
    "a hotspot and nothing else": {"Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.1/24"},
}


@pytest.mark.parametrize("interfaces", LAPTOPS.values(), ids=LAPTOPS)
def test_the_home_network_comes_first(monkeypatch, interfaces):
    places = [(name, *place.split("/")) for name, place in (interfaces | {"lo": "127.0.0.1/8"}).items()]
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, int(bits), name)]) for name, ip, bits in places]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters[::-1])
    found = addresses.addresses_of("0.0.0.0")
    assert found[0] == places[0][1]
    assert set(found) == {ip for _, ip, _ in places if not ip.startswith(("127.", "169.254."))}


def test_windows_is_told_to_make_its_network_private(monkeypatch):
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform="win32"))
    assert "open your home network and choose Private network" in addresses.no_tablet_advice()
