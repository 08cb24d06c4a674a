package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each LoadBalancer Service an address that is reserved for documentation, and leads nowhere.
 */
final class LoadBalancers {
  private static final List<String> RANGES = List.of("192.0.2.", "198.51.100.", "203.0.113.");
  private static final int HOSTS = 254;

  private final KubeClient member;
  private final Cache<KubeObject> cache;
  private final Addresses addresses;

  private LoadBalancers(KubeClient member, Cache<KubeObject> cache, String memberName) {
    this.member = member;
    this.cache = cache;
    // Neighbouring members begin in different ranges, so that their addresses differ on the hub.
    int first = Math.floorMod(memberName.hashCode(), RANGES.size());
    addresses =
        new Addresses(
            cache,
            "/status/loadBalancer/ingress/0/ip",
            RANGES.size() * HOSTS,
            i -> RANGES.get((first + i / HOSTS) % RANGES.size()) + (i % HOSTS + 1));
  }

  static Loop start(KubeClient member, String memberName) {
    Loop loop = new Loop(member, Resource.SERVICES, Query.ALL);
    LoadBalancers balancers = new LoadBalancers(member, loop.cache(), memberName);
    return loop.start(
        1, key -> loop.cache().get(key).filter(LoadBalancers::waits).ifPresent(balancers::assign));
  }

  /** A Service that names a class is another controller's. */
  private static boolean waits(KubeObject service) {
    return Json.text(service.spec().path("type")).equals("LoadBalancer")
        && !service.spec().has("loadBalancerClass")
        && service.status().at("/loadBalancer/ingress").isEmpty();
  }

  private void assign(KubeObject service) {
    ObjectNode assigned = service.copy();
    assigned.withArray("/status/loadBalancer/ingress").addObject().put("ip", addresses.next());
    cache.wrote(member.updateStatus(Resource.SERVICES, assigned));
  }
}
