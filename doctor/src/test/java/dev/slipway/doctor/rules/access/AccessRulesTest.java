package dev.slipway.doctor.rules.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessRulesTest {
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: agent, namespace: ops},
       spec: {nodeName: a, serviceAccountName: agent, containers: [{name: main}]},
       status: {conditions: [{type: Ready, status: "True"}],
                containerStatuses: [{name: main, ready: true, state: {running: {}}}]}}
      """;
  private static final String GRANT =
      """
      {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: ops}, rules: [{%s}]}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b, namespace: ops},
       roleRef: {kind: Role, name: r}, subjects: [{%s}]}
      """;
  private static final String REFUSAL =
      "pods \"db\" is forbidden: User \"system:serviceaccount:ops:agent\" cannot get resource \"pods/log\" in API group \"\" in the namespace \"ops\"";

  private static Scene saying(String line) {
    return Scene.of(POD).log("ops", "agent", "main", line);
  }

  private static void assertSays(List<Finding> findings, @Nullable String words) {
    assertThat(findings)
        .hasSize(words == null ? 0 : 1)
        .allSatisfy(it -> assertThat(it.message()).contains(words));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | resources: [pods/log], verbs: [get]
          | resources: ["*/log"], verbs: ["*"]
          | resources: ["*"], verbs: [get], resourceNames: [db]
          resourceNames ["web"] | resources: [pods/log], verbs: [get], resourceNames: [web]
          lacks the verb get | resources: [pods/log], verbs: [list]
          lists the resource pods, | resources: [pods], verbs: [get]
          no rule for pods/log | resources: [secrets], verbs: [get]
          """)
  void theFieldThatFallsShortIsNamed(@Nullable String words, String rule) {
    String grant =
        GRANT.formatted("apiGroups: [\"\"], " + rule, "kind: ServiceAccount, name: agent");

    assertSays(saying(REFUSAL).and(grant).alarms(), words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | kind: Group, name: "system:serviceaccounts:ops"
          | kind: User, name: "system:serviceaccount:ops:agent"
          of kind User | kind: User, name: agent
          agnet | kind: ServiceAccount, name: agnet
          is not bound | kind: Group, name: admins
          """)
  void subjectsMatchAsTheServerHasIt(@Nullable String words, String subject) {
    String grant = GRANT.formatted("apiGroups: [\"*\"], resources: [\"*\"], verbs: [get]", subject);

    assertSays(saying(REFUSAL).and(grant).alarms(), words);
  }

  @Test
  void nothingIsSaidOfUnreadBindingsOrOtherUsers() {
    assertThat(saying(REFUSAL).hiding(Kinds.ROLE_BINDING).alarms()).isEmpty();
    assertThat(saying(REFUSAL.replace(":agent", ":other")).alarms()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          removed in Kubernetes 1.25 | k8s.io/client-go/informers/factory.go:134: failed to list *v1beta1.CronJob: the server could not find the requested resource
          no successor | no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"
          served only as example.com/v2 | no matches for kind "Widget" in version "example.com/v1"
          not installed | the server could not find the requested resource (get gadgets.example.com)
          | failed to list *v2.Widget: the server could not find the requested resource
          | GET /index.html 404
          """)
  void anApiIsCheckedAgainstDiscovery(@Nullable String words, String line) {
    Evidence discovery =
        new Evidence(
            "",
            "v1.34.3",
            Map.of("example.com/v2", Map.of("Widget", "widgets")),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            List.of());

    assertSays(
        Doctor.general().diagnose(saying(line).evidence().and(discovery)).findings().stream()
            .filter(Finding::isError)
            .toList(),
        words);
  }
}
