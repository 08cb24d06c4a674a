package dev.slipway.fleet.admit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateRequest;
import dev.slipway.core.pki.Keys;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.security.KeyPair;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class AdmissionTest {
  private static final KeyPair KEYS = Keys.generate();
  private static final Agents.User EDGE = Agents.User.of("edge", KEYS.getPublic());
  private static final String SAMPLE =
      "{\"version\":1,\"id\":\"uid\",\"region\":\"eu\",\"labels\":{\"tier\":\"edge\"}}";
  private static final String OTHER_KEY = "0".repeat(32);

  @Test
  void aFreeNameIsEnrolledAndTheSameKeyMayAskAgain() {
    assertThat(judge(withToken(EDGE.name(), ""))).isEqualTo("Enrol");
    assertThat(judge(withToken(EDGE.name(), ""), cluster("edge", "Pull", "uid", EDGE.key())))
        .isEqualTo("Approve");
  }

  @Test
  void onlyATokenForTheNameGivesItAnotherKeyAndOnlyForTheSameCluster() {
    assertThat(judge(withToken(EDGE.name(), ""), cluster("edge", "Pull", "uid", OTHER_KEY)))
        .isEqualTo("cluster-name-taken");
    assertThat(judge(withToken(EDGE.name(), ""), cluster("edge", "Pull", "", "")))
        .isEqualTo("cluster-name-taken");
    assertThat(judge(withToken(EDGE.name(), "edge"), cluster("edge", "Pull", "uid", OTHER_KEY)))
        .isEqualTo("Rekey");
    assertThat(judge(withToken(EDGE.name(), "edge"), cluster("edge", "Pull", "other", OTHER_KEY)))
        .isEqualTo("cluster-name-taken");
    assertThat(judge(withToken(EDGE.name(), "edge"), cluster("edge", "Push", "uid", "")))
        .isEqualTo("cluster-name-taken");
    assertThat(judge(withToken(EDGE.name(), "core"))).isEqualTo("token-for-other-cluster");
  }

  @Test
  void aClusterHasOneName() {
    assertThat(judge(withToken(EDGE.name(), ""), cluster("core", "Push", "uid", "")))
        .isEqualTo("cluster-already-joined");
  }

  @Test
  void aTokenGetsNoNameThatIsNotMadeFromItsKey() {
    Cluster taken = cluster("edge", "Pull", "uid", OTHER_KEY);
    assertThat(
            Stream.of(
                new Agents.User("edge", OTHER_KEY).name(),
                "slipway-admin",
                EDGE.name() + ",O=system:masters"))
        .allSatisfy(
            user -> assertThat(judge(withToken(user, ""), taken)).isEqualTo("certificate-denied"));
  }

  @Test
  void norAnotherSignerOrUsageOrASecondRequest() {
    List<Consumer<ObjectNode>> changes =
        List.of(
            spec -> spec.put("signerName", "kubernetes.io/kubelet-serving"),
            spec -> spec.withArrayProperty("usages").add("server auth"),
            spec ->
                spec.put(
                    "request",
                    encoded(
                        CertificateRequest.write(EDGE.name(), KEYS)
                            + CertificateRequest.write("admin", KEYS))),
            spec -> spec.put("request", encoded("junk")));
    assertThat(changes)
        .allSatisfy(
            change -> {
              ObjectNode request = withToken(EDGE.name(), "");
              change.accept(request.withObjectProperty("spec"));
              assertThat(judge(request)).isEqualTo("certificate-denied");
            });
  }

  @Test
  void anAgentRenewsOnlyWhileItsKeyIsTheClusters() {
    ObjectNode request = withToken(EDGE.name(), "");
    request.withObjectProperty("spec").put("username", EDGE.name()).remove("groups");
    assertThat(judge(request, cluster("edge", "Pull", "uid", EDGE.key()))).isEqualTo("Approve");
    assertThat(judge(request, cluster("edge", "Pull", "uid", OTHER_KEY)))
        .isEqualTo("certificate-denied");
    assertThat(judge(request)).isEqualTo("certificate-denied");
  }

  private static String judge(ObjectNode request, Cluster... clusters) {
    Admission.Ruling ruling = Admission.judge(new KubeObject(request), List.of(clusters), "hub");
    return ruling instanceof Admission.Ruling.Deny(Finding why)
        ? why.code()
        : ruling.getClass().getSimpleName();
  }

  private static ObjectNode withToken(String user, String tokenFor) {
    ObjectNode request = Agents.SIGNING_REQUESTS.blank(Key.of("r"));
    request.withObject("/metadata/annotations").put(Application.APPLICANT, SAMPLE);
    ObjectNode spec =
        request
            .putObject("spec")
            .put("signerName", Application.SIGNER)
            .put("username", "system:bootstrap:abcdef")
            .put("request", encoded(CertificateRequest.write(user, KEYS)));
    spec.set("usages", Json.tree(Application.USAGES));
    spec.set(
        "groups",
        Json.tree(
            tokenFor.isEmpty()
                ? List.of(JoinTokens.GROUP)
                : List.of(JoinTokens.GROUP, JoinTokens.FOR_CLUSTER + tokenFor)));
    return request;
  }

  private static String encoded(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static Cluster cluster(String name, String mode, String id, String key) {
    ObjectNode object = FleetResources.MEMBERS.blank(Key.of(name));
    object.withObject("/metadata/annotations").put(Agents.KEY, key);
    object.putObject("spec").put("id", id).put("syncMode", mode);
    return Cluster.of(new KubeObject(object));
  }
}
