"""The certificate for HTTPS. It is made here, and vouches for this laptop alone."""

import ipaddress
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.errors import InputError
from web.storage.atomic import write_whole

VALID = timedelta(days=390)
"""Apple's browsers refuse a longer one."""


def certificate(data: Path, addresses: list[str]) -> Path:
    """A file with the key and the certificate, kept while it is valid, so that a browser warns only once.

    The exception that a browser makes for it also covers an address that it does not name.
    """
    path, now = data / "phone-camera.pem", datetime.now(UTC)
    with suppress(OSError, ValueError, InputError):
        check_certificate(path)
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > now + timedelta(days=2):
            return path
    names = [_name(address) for address in addresses]
    key = ec.generate_private_key(ec.SECP256R1())
    owner = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Mothguard on your laptop")])
    made = (
        x509.CertificateBuilder(owner, owner, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + VALID)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_whole(path, (secret + made.public_bytes(pem)).decode())
    return path


def check_certificate(path: Path) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
    except OSError:
        raise InputError(
            f"Cannot use {path}. Give one PEM file with a certificate and its key, with no password."
        ) from None


def _name(address: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(address.strip("[]")))
    except ValueError:
        return x509.DNSName(address)
