package dev.slipway.fleet.register;

import static dev.slipway.fleet.join.JoinFixture.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.join.JoinFixture;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On a cluster with its controllers and no nodes. The test plays the kubelet. */
@Tag("long")
class AgentInstallTest {
  private static final String IMAGE = "registry.invalid/slipway:1";
  private static final Query HOME = Query.in(Agents.HOME.namespace());

  @Test
  void onlyTheReadyPodOfThatImageSpeaksForTheAgent() {
    try (KubeClient member = JoinFixture.admin(Servers.member("managed"))) {
      AgentInstall install = new AgentInstall(member);
      install.makeHome();
      member.merge(
          Resource.NAMESPACES,
          Key.of(Agents.HOME.namespace()),
          Yaml.parse("metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}"));
      install.apply(IMAGE);
      assertThat(install.image()).contains(IMAGE);

      KubeObject pod =
          soon().until(() -> member.list(Resource.PODS, HOME), pods -> !pods.isEmpty()).getFirst();
      soon().until(() -> !install.faults().isEmpty());
      assertThat(install.runsAs(pod.name(), IMAGE)).isFalse();

      member.mergeStatus(
          Resource.PODS,
          pod.key(),
          Yaml.parse(
              "status: {phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]}"));
      soon().until(() -> install.runsAs(pod.name(), IMAGE));
      assertThat(install.runsAs("another", IMAGE)).isFalse();

      install.apply(IMAGE + "-next");
      assertThat(install.runsAs(pod.name(), IMAGE + "-next")).isFalse();

      install.remove();
      soon().until(() -> member.list(Resource.PODS, HOME).isEmpty());
      assertThat(install.image()).isEmpty();
    }
  }
}
