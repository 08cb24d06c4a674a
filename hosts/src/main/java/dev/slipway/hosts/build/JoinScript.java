package dev.slipway.hosts.build;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Admission;
import dev.slipway.cluster.recipe.NodeScripts;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.recipe.Trust;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.text.Secret;
import dev.slipway.hosts.fixtures.Fixtures;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The recipe of a worker as one script, for a machine that Slipway does not log in to. */
public final class JoinScript {
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789";
  private static final SecureRandom RANDOM = new SecureRandom();

  private JoinScript() {}

  /**
   * Stores a bootstrap token of the given lifetime in the cluster, and returns the script that
   * holds it.
   */
  public static String issue(
      Site site, Observation seen, Downloader downloader, String arch, Duration lifetime)
      throws InterruptedException {
    ClusterSpec spec = seen.blueprint().spec();
    if (!seen.state().holding().contains(Fixtures.RECORDS)) {
      throw new Failure(
          Finding.error(
              "cluster-not-built",
              spec.name(),
              "No worker can join \"%s\" before it runs as this file has it."
                  .formatted(spec.name()),
              "Run `slipway apply` first."));
    }
    String id = random(6);
    String secret = random(16);
    Node node = new Node(arch, Set.of(Role.WORKER), Set.of("worker"), List.of());
    Recipe recipe =
        Recipe.of(
            seen.blueprint(),
            node,
            Trust.of(seen.cluster().pki(), node),
            new Admission.Token(new Secret(id + "." + secret)));
    Map<Artifact, NodeScripts.Source> sources =
        Together.each(
                recipe.items().stream()
                    .flatMap(item -> item.downloads().stream())
                    .distinct()
                    .toList(),
                artifact ->
                    new NodeScripts.Source(
                        downloader.locate(artifact), downloader.checksum(artifact)))
            .orFail();

    ObjectNode token =
        Resource.SECRETS
            .blank(new Key("kube-system", "bootstrap-token-" + id))
            .put("type", "bootstrap.kubernetes.io/token");
    token
        .putObject("stringData")
        .put("token-id", id)
        .put("token-secret", secret)
        .put("description", "Made by slipway recipe")
        .put("expiration", Condition.timestamp(Instant.now().plus(lifetime)))
        .put("usage-bootstrap-authentication", "true")
        .put("auth-extra-groups", "system:bootstrappers:kubeadm:default-node-token");
    site.api(seen.cluster()).client().create(Resource.SECRETS, token);
    return NodeScripts.boot(
        recipe,
        spec.hostsIn(Role.CONTROL_PLANE).getFirst().address(),
        artifact -> requireNonNull(sources.get(artifact)));
  }

  private static String random(int length) {
    return RANDOM
        .ints(length, 0, ALPHABET.length())
        .mapToObj(i -> ALPHABET.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
