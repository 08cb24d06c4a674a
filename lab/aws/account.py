"""moto, and plain copies of what it holds."""

import base64
import logging
import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import mends
from moto import settings
from moto.autoscaling.models import autoscaling_backends
from moto.ec2.models import ec2_backends
from moto.elbv2.models import elbv2_backends
from moto.iam.models import iam_backends
from moto.moto_server.werkzeug_app import (
    DomainDispatcherApplication,
    create_backend_app,
)
from moto.sts.models import sts_backends
from network import ADDRESS, API_PORT
from werkzeug.serving import make_server

ID = "123456789012"
REGION = "us-east-1"


@dataclass(frozen=True)
class Instance:
    id: str
    state: str
    type: str
    zone: str
    address: str
    subnet: str
    is_control_plane: bool
    user_data: bytes
    volumes: tuple[str, ...]
    interfaces: tuple[str, ...]  # the MAC addresses of all but the first


@dataclass(frozen=True)
class Listener:
    name: str
    port: int
    targets: tuple[tuple[str, int], ...]


class Account:
    def __init__(self) -> None:
        self._lock = threading.RLock()  # moto is not made for threads
        self._ec2 = ec2_backends[ID][REGION]
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._ec2.register_image(name="lab")
        mends.apply()

    def serve(self) -> None:
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        make_server(ADDRESS, API_PORT, self._answer, threaded=True).serve_forever()

    def _answer(self, request: dict[str, Any], respond: Any) -> Iterable[bytes]:
        """A role's calls are checked against its signature and policies. The operator may do all."""
        with self._lock:
            settings.INITIAL_NO_AUTH_ACTION_COUNT = (
                0 if "HTTP_X_AMZ_SECURITY_TOKEN" in request else math.inf
            )
            return list(self._moto(request, respond))

    def instances(self) -> dict[str, Instance]:
        with self._lock:
            return {it.id: self._copy(it) for it in self._ec2.all_instances()}

    def _copy(self, it: Any) -> Instance:
        subnet = next(
            (zone[it.subnet_id] for zone in self._ec2.subnets.values() if it.subnet_id in zone),
            None,
        )
        return Instance(
            id=it.id,
            state=it.state,
            type=it.instance_type,
            zone=subnet.availability_zone if subnet else "",
            address=it.private_ip,
            subnet=subnet.cidr_block if subnet else "",
            is_control_plane=any(
                tag["key"] == "k8s.io/role/control-plane" for tag in it.get_tags()
            ),
            user_data=base64.b64decode(str(it.user_data or "")),
            volumes=tuple(
                v.volume_id
                for name, v in it.block_device_mapping.items()
                if name != it.root_device_name
            ),
            interfaces=tuple(nic.mac_address for index, nic in it.nics.items() if index),
        )

    def release(self, instance: str) -> None:
        """Detaches the network interfaces of a terminated instance, which moto does not."""
        with self._lock:
            it = self._ec2.get_instance(instance)
            for index, nic in list(it.nics.items()):
                if index:
                    it.detach_eni(nic)

    def login(self, instance: str) -> tuple[str, dict[str, str]]:
        """The role of the instance's launch template, and keys for it."""
        with self._lock:
            tags = {tag["key"]: tag["value"] for tag in self._ec2.get_instance(instance).get_tags()}
            template = self._ec2.get_launch_template(tags["aws:ec2launchtemplate:id"])
            profile = template.latest_version().data["IamInstanceProfile"]
            name = profile.get("Name") or profile["Arn"].rsplit("/", 1)[1]
            role = iam_backends[ID]["aws"].get_instance_profile(name).roles[0]
            keys = sts_backends[ID]["aws"].assume_role(REGION, instance, role.arn, None, 3600, None)
            return role.name, {
                "AccessKeyId": keys.access_key_id,
                "SecretAccessKey": keys.secret_access_key,
                "Token": keys.session_token,
            }

    def listeners(self) -> list[Listener]:
        with self._lock:
            elb = elbv2_backends[ID][REGION]
            running = {
                it.id: it.private_ip for it in self._ec2.all_instances() if it.state == "running"
            }
            found = []
            for balancer in elb.load_balancers.values():
                for listener in balancer.listeners.values():
                    arn = listener.default_actions[0].data["TargetGroupArn"]
                    port = int(elb.target_groups[arn].port)
                    targets = tuple(
                        (running[it], port) for it in self._registered(arn) if it in running
                    )
                    found.append(Listener(balancer.dns_name, int(listener.port), targets))
            return found

    def _registered(self, target_group: str) -> list[str]:
        """By their groups, since moto does not register an instance that replaces another."""
        return [
            state.instance.id
            for group in autoscaling_backends[ID][REGION].autoscaling_groups.values()
            if target_group in group.target_group_arns
            for state in group.instance_states
        ]
