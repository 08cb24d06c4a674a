package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.cloud.kinds.Roles;
import dev.slipway.core.json.Json;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What each role may do, by a small reading of IAM's rules. AWS itself has not judged these. */
class RightsTest {
  private static final String STORE = "arn:aws:s3:::state/_slipway/";
  private static final String EC2 = "arn:aws:ec2:us-east-1:123456789012:";
  private static final String CLUSTER = "aws:ResourceTag/kubernetes.io/cluster/a.example.com";
  private static final String OWNER = "aws:ResourceTag/slipway.dev/cluster";

  /** The tags of a resource, by who made it. */
  private static final Map<String, Map<String, String>> TAGS =
      Map.of(
          "nobody", Map.of(),
          "us", Map.of(CLUSTER, "owned", OWNER, Samples.NAME),
          "controller", Map.of(CLUSTER, "owned"),
          "driver", Map.of(CLUSTER, "owned", "aws:ResourceTag/ebs.csi.aws.com/cluster", "true"),
          "neighbour", Map.of(CLUSTER + ".au", "owned", OWNER, Samples.NAME + ".au"));

  private static final Drawing WITH_IRSA =
      Drawing.of(Samples.withNodes(Samples.LARGE, "securityGroupOverride: sg-0123abcd"));

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      nodes,   GetObject, a.example.com/boot/node/1.sh,          true
      nodes,   GetObject, a.example.com/join/token,              true
      nodes,   PutObject, a.example.com/status/node/i-1,         true
      nodes,   GetObject, a.example.com/pki/authorities.json,    false
      nodes,   GetObject, a.example.com/boot/control-plane/1.sh, false
      nodes,   GetObject, a.example.com/snapshots/1.db,          false
      nodes,   PutObject, a.example.com/join/token,              false
      nodes,   PutObject, a.example.com/boot/node/1.sh,          false
      nodes,   GetObject, a.example.com.au/join/token,           false
      masters, GetObject, a.example.com/pki/authorities.json,    true
      masters, PutObject, a.example.com/snapshots/1.db,          true
      masters, PutObject, a.example.com/pki/authorities.json,    false
      masters, PutObject, a.example.com/boot/node/1.sh,          false
      masters, GetObject, a.example.com.au/pki/authorities.json, false
      """)
  void inTheStore(String role, String action, String key, boolean allowed) {
    assertThat(allows(WITH_IRSA, role, "s3:" + action, STORE + key, Map.of())).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      masters,                      AttachVolume,                  volume/v,                   us,         true
      masters,                      AttachVolume,                  volume/v,                   neighbour,  false
      masters,                      DeleteVolume,                  volume/v,                   driver,     false
      ebs-csi-controller-sa,        AttachVolume,                  volume/v,                   driver,     true
      ebs-csi-controller-sa,        AttachVolume,                  instance/i,                 us,         true
      ebs-csi-controller-sa,        AttachVolume,                  volume/v,                   us,         false
      ebs-csi-controller-sa,        CreateSnapshot,                volume/v,                   us,         false
      ebs-csi-controller-sa,        DeleteVolume,                  volume/v,                   us,         false
      aws-cloud-controller-manager, AuthorizeSecurityGroupIngress, security-group/s,           us,         true
      aws-cloud-controller-manager, AuthorizeSecurityGroupIngress, security-group/sg-0123abcd, nobody,     true
      aws-cloud-controller-manager, AuthorizeSecurityGroupIngress, security-group/s,           neighbour,  false
      aws-cloud-controller-manager, DeleteSecurityGroup,           security-group/s,           controller, true
      aws-cloud-controller-manager, DeleteSecurityGroup,           security-group/s,           us,         false
      aws-cloud-controller-manager, CreateTags,                    volume/v,                   us,         false
      """)
  void inEc2(String role, String action, String resource, String maker, boolean allowed) {
    String name = role.equals("masters") ? role : role + ".kube-system.sa";

    assertThat(allows(WITH_IRSA, name, "ec2:" + action, EC2 + resource, TAGS.get(maker)))
        .isEqualTo(allowed);
  }

  @Test
  void workersHaveOnlyTheStoreAndBastionsNothing() {
    assertThat(statements(WITH_IRSA, "nodes").flatMap(it -> texts(it.path("Action"))))
        .allMatch(action -> action.matches("(s3|kms):\\w+"));
    assertThat(
            allows(
                WITH_IRSA,
                "nodes",
                "kms:Decrypt",
                "key",
                Map.of("kms:ViaService", "s3.us-east-1.amazonaws.com")))
        .isTrue();
    assertThat(allows(WITH_IRSA, "nodes", "kms:Decrypt", "key", Map.of())).isFalse();
    assertThat(statements(WITH_IRSA, "bastions")).isEmpty();
  }

  @Test
  void noRoleMayChangeWhateverItLikes() {
    Drawing withAllAddons =
        Drawing.of(Samples.with(Samples.SMALL, "clusterAutoscaler: {enabled: true}"));

    assertThat(
            statements(withAllAddons, "masters")
                .filter(
                    it -> !it.has("Condition") && texts(it.path("Resource")).anyMatch("*"::equals))
                .flatMap(it -> texts(it.path("Action"))))
        .isNotEmpty()
        .allMatch(action -> action.matches("\\w+:(Describe|Get).*"));
  }

  private static boolean allows(
      Drawing drawing, String role, String action, String resource, Map<String, String> context) {
    return statements(drawing, role)
        .anyMatch(
            it ->
                isLike(it.path("Action"), action)
                    && isLike(it.path("Resource"), resource)
                    && it.path("Condition").properties().stream()
                        .allMatch(test -> holds(test.getKey(), test.getValue(), context)));
  }

  private static boolean holds(String operator, JsonNode keys, Map<String, String> context) {
    return keys.properties().stream()
        .allMatch(
            key ->
                operator.equals("Null")
                    ? !context.containsKey(key.getKey())
                    : context.containsKey(key.getKey())
                        && isLike(key.getValue(), context.get(key.getKey())));
  }

  private static boolean isLike(JsonNode patterns, String text) {
    return texts(patterns)
        .anyMatch(pattern -> text.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
  }

  private static Stream<String> texts(JsonNode node) {
    return (node.isArray() ? Json.items(node) : Stream.of(node)).map(Json::text);
  }

  private static Stream<JsonNode> statements(Drawing drawing, String role) {
    return drawing.state(Roles.KIND, Roles.State.class, role).policy().stream().map(Json::parse);
  }
}
