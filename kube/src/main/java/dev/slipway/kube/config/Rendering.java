package dev.slipway.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.util.Base64;
import tools.jackson.databind.node.ObjectNode;

/** Writes an endpoint as a kubeconfig, whose cluster, user and context share one name. */
final class Rendering {
  private Rendering() {}

  static String of(String name, Endpoint endpoint) {
    ObjectNode config = Json.object().put("apiVersion", "v1").put("kind", "Config");
    add(config, "cluster", name, cluster(endpoint));
    add(config, "user", name, user(endpoint.credentials().current()));
    add(config, "context", name, Json.object().put("cluster", name).put("user", name));
    return Yaml.write(config.put("current-context", name));
  }

  static ObjectNode cluster(Endpoint endpoint) {
    ObjectNode cluster = Json.object().put("server", endpoint.url());
    if (endpoint.insecure()) {
      cluster.put("insecure-skip-tls-verify", true);
    } else {
      putUnlessEmpty(cluster, "certificate-authority-data", base64(endpoint.authorityPem()));
    }
    putUnlessEmpty(cluster, "tls-server-name", endpoint.serverName());
    putUnlessEmpty(cluster, "proxy-url", endpoint.proxyUrl());
    return cluster;
  }

  private static ObjectNode user(Credentials.Proof proof) {
    ObjectNode user = Json.object();
    Identity identity = proof.certificate();
    if (identity != null) {
      user.put("client-certificate-data", base64(identity.certificatePem()));
      user.put("client-key-data", base64(identity.keyPem()));
    }
    putUnlessEmpty(user, "token", proof.token());
    return user;
  }

  private static void add(ObjectNode config, String kind, String name, ObjectNode entry) {
    config.putArray(kind + "s").addObject().put("name", name).set(kind, entry);
  }

  private static void putUnlessEmpty(ObjectNode object, String field, String value) {
    if (!value.isEmpty()) {
      object.put(field, value);
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
