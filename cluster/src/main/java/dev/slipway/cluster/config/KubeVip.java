package dev.slipway.cluster.config;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The static pod with which control planes elect one of them to hold the endpoint's address. */
public final class KubeVip {
  public static final String PATH = "/etc/kubernetes/manifests/kube-vip.yaml";

  /** Given no interface, it takes the default route's. It calls the API server "kubernetes". */
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-vip, namespace: kube-system}
      spec:
        hostNetwork: true
        priorityClassName: system-node-critical
        hostAliases:
        - {ip: 127.0.0.1, hostnames: [kubernetes]}
        containers:
        - name: kube-vip
          args: [manager]
          securityContext:
            capabilities: {add: [NET_ADMIN, NET_RAW], drop: [ALL]}
          volumeMounts:
          - {name: kubeconfig, mountPath: /etc/kubernetes/admin.conf, readOnly: true}
        volumes:
        - name: kubeconfig
          hostPath: {path: /etc/kubernetes/admin.conf, type: File}
      """;

  private KubeVip() {}

  public static String manifest(Blueprint blueprint) {
    String address = blueprint.spec().endpoint().address();
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("address", address);
    settings.put("vip_subnet", Cidr.isIpv6Address(address) ? "128" : "32");
    settings.put("port", Integer.toString(ApiEndpoint.SERVER_PORT));
    settings.put("vip_nodename", Node.NAME);
    settings.put("vip_arp", "true");
    settings.put("cp_enable", "true");
    settings.put("cp_namespace", "kube-system");
    settings.put("vip_leaderelection", "true");
    settings.put("vip_leaseduration", "15");
    settings.put("vip_renewdeadline", "10");
    settings.put("vip_retryperiod", "2");

    JsonNode pod = Yaml.parse(POD);
    ObjectNode container = pod.withObject("/spec/containers/0");
    container.put("image", new Images(blueprint).kubeVip());
    ArrayNode env = container.putArray("env");
    settings.forEach((name, value) -> env.addObject().put("name", name).put("value", value));
    return Yaml.write(pod);
  }
}
