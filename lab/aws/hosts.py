"""Keeps a lab host for each instance, with its address, volumes and network interfaces."""

import email
import gzip
import ipaddress
import logging
import os
import shlex
import threading
import time
from pathlib import Path

from account import Account, Instance
from network import ADDRESS, API_PORT, METADATA_PORT, NET, lab, on, run

log = logging.getLogger(__name__)

ENVIRONMENT = f"AWS_ENDPOINT_URL=http://{ADDRESS}:{API_PORT} AWS_EC2_METADATA_SERVICE_ENDPOINT=http://{ADDRESS}:{METADATA_PORT}"


def scripts_in(user_data: bytes) -> list[str]:
    """What cloud-init would run, in its order. Other kinds of part are not stood in for."""
    plain = gzip.decompress(user_data) if user_data.startswith(b"\x1f\x8b") else user_data
    if plain.startswith(b"#!"):
        return [plain.decode()]
    parts = [
        it
        for it in email.message_from_bytes(plain).walk()
        if it.get_content_type() == "text/x-shellscript"
    ]
    bodies = [
        it.get_payload(decode=True) for it in sorted(parts, key=lambda it: it.get_filename(""))
    ]
    return [body.decode() for body in bodies if isinstance(body, bytes)]


class Host:
    def __init__(self, number: int, volumes: Path) -> None:
        self.number = number
        self.is_on = False
        self.is_gone = False
        self._has_booted = False
        self._volumes = volumes
        self._devices: dict[str, int] = {}
        self._ports: dict[str, str] = {}
        self._namespace = f"{os.environ['LAB']}-node{number}"

    def follow(self, instance: Instance) -> None:
        if instance.state != "running":
            self._power_off()
            return
        if not self.is_on:
            self._power_on(instance)
        for volume in set(instance.volumes) - self._devices.keys():
            self._plug_volume(volume)
        for mac in set(instance.interfaces) - self._ports.keys():
            self._plug_interface(mac)

    def _power_on(self, instance: Instance) -> None:
        log.info("%s boots as node%d at %s", instance.id, self.number, instance.address)
        subnet = ipaddress.ip_network(instance.subnet)
        run("ip", "address", "replace", f"{subnet[1]}/{subnet.prefixlen}", "dev", "br0")
        lab("start", self.number)
        # As on AWS, an address is reached only through the interface that has it.
        on(
            self.number,
            f"""sysctl -q net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2
            ip address add {instance.address}/{subnet.prefixlen} dev eth0
            ip route replace default via {subnet[1]} src {instance.address}""",
        )
        self.is_on = True
        if not self._has_booted:
            self._has_booted = True
            for script in scripts_in(instance.user_data):
                file = "/var/lib/user-data"
                on(
                    self.number,
                    f"printf %s {shlex.quote(script)} >{file}; chmod 700 {file}; {ENVIRONMENT} {file} </dev/null",
                )

    def _power_off(self) -> None:
        if not self.is_on:
            return
        self.is_on = False
        lab("stop", self.number)
        for port in self._ports.values():
            if port in run("ip", "-oneline", "link"):
                run("sh", "-c", f"ip link delete {port} || true")  # it may be going with its host
        self._ports.clear()
        for descriptor in self._devices.values():
            os.close(descriptor)
        self._devices.clear()

    def _plug_volume(self, volume: str) -> None:
        file = self._volumes / volume
        run("truncate", "--size", "2G", file)
        while run("losetup", "--associated", file):  # its last host is still going down
            time.sleep(0.1)
        device = run("losetup", "--find", "--show", file).strip()
        # Detached while open, it goes by itself with its last user, however this process ends.
        self._devices[volume] = os.open(device, os.O_RDONLY)
        run("losetup", "--detach", device)
        number = os.stat(device).st_rdev
        name = f"/dev/nvme{len(self._devices)}n1"
        on(
            self.number,
            f"""mknod {name} b {os.major(number)} {os.minor(number)}
            mkdir -p /dev/disk/by-id
            ln -s {name} /dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_{volume.replace("-", "")}""",
        )

    def _plug_interface(self, mac: str) -> None:
        index = len(self._ports) + 1
        port = self._ports[mac] = f"port{self.number}-{index}"
        peer = ["name", f"eth{index}", "address", mac, "netns", self._namespace]
        run("ip", "link", "add", port, "master", "br0", "up", "type", "veth", "peer", *peer)


class Hosts:
    def __init__(self, account: Account, state: Path) -> None:
        self._account = account
        self._state = state
        self.by_instance: dict[str, Host] = {}
        self._busy: dict[str, threading.Thread] = {}
        (state / "volumes").mkdir()
        (state / "instances").mkdir()
        run("sysctl", "-q", "net.ipv4.ip_forward=1", "net.ipv4.conf.all.send_redirects=0")
        run("sysctl", "-q", "net.ipv4.conf.br0.send_redirects=0")

    def instance_at(self, address: str) -> str:
        return next(
            it
            for it, host in list(self.by_instance.items())
            if address == f"{NET}.{10 + host.number}"
        )

    def follow(self) -> None:
        for name, instance in self._account.instances().items():
            if name not in self.by_instance:
                self.by_instance[name] = Host(len(self.by_instance) + 1, self._state / "volumes")
                (self._state / "instances" / name).write_text(str(len(self.by_instance)))
            if not self.by_instance[name].is_gone and not (
                name in self._busy and self._busy[name].is_alive()
            ):
                self._busy[name] = threading.Thread(
                    target=self._follow_one, args=(instance,), daemon=True
                )
                self._busy[name].start()

    def _follow_one(self, instance: Instance) -> None:
        host = self.by_instance[instance.id]
        host.follow(instance)
        if instance.state == "terminated":
            lab("wipe", host.number)
            self._account.release(instance.id)
            host.is_gone = True
            (self._state / "instances" / instance.id).unlink()
            log.info("%s is gone", instance.id)
