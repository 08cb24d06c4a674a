package dev.slipway.kube.client;

import static dev.slipway.kube.Fixtures.CLIENT;
import static dev.slipway.kube.Fixtures.SERVER;
import static dev.slipway.kube.Fixtures.configMap;
import static dev.slipway.kube.Fixtures.dataOf;
import static dev.slipway.kube.object.Resource.CONFIG_MAPS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slipway.core.json.Json;
import dev.slipway.kube.Fixtures;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class KubeClientTest {
  private static final String NAMESPACE = Fixtures.namespace("verbs");
  private static final Resource ROLES =
      Resource.clusterScoped("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles");
  private static final Resource WIDGETS = Fixtures.widgets("verbs");

  @BeforeAll
  static void defineWidgets() {
    Fixtures.define(WIDGETS);
  }

  private static Key key(String name) {
    return new Key(NAMESPACE, name);
  }

  private static ApiException refusal(Runnable call) {
    return requireNonNull(
        catchThrowableOfType(ApiException.class, call::run), "nothing was thrown");
  }

  @Test
  void createsReadsChangesAndDeletes() {
    Key key = key("life");
    KubeObject created = CLIENT.create(CONFIG_MAPS, configMap(key, "one"));
    assertThat(CLIENT.get(CONFIG_MAPS, key)).contains(created);
    assertThat(refusal(() -> CLIENT.create(CONFIG_MAPS, configMap(key, "two"))).reason())
        .isEqualTo("AlreadyExists");

    assertThat(dataOf(CLIENT.update(CONFIG_MAPS, configMap(key, "two")))).isEqualTo("two");
    assertThat(refusal(() -> CLIENT.update(CONFIG_MAPS, created.copy())).conflict()).isTrue();
    assertThat(dataOf(CLIENT.merge(CONFIG_MAPS, key, Json.parse("{\"data\": {\"value\": null}}"))))
        .isEmpty();

    CLIENT.delete(CONFIG_MAPS, key);
    CLIENT.delete(CONFIG_MAPS, key);
    assertThat(CLIENT.get(CONFIG_MAPS, key)).isEmpty();
  }

  @Test
  void deletingAnObjectSparesItsSuccessor() {
    KubeObject first = CLIENT.create(CONFIG_MAPS, configMap(key("heir"), "first"));
    CLIENT.delete(CONFIG_MAPS, first);
    KubeObject second = CLIENT.create(CONFIG_MAPS, configMap(key("heir"), "second"));
    assertThat(refusal(() -> CLIENT.delete(CONFIG_MAPS, first)).conflict()).isTrue();
    assertThat(CLIENT.get(CONFIG_MAPS, key("heir"))).contains(second);
  }

  @Test
  void statusVerbsChangeTheStatusAlone() {
    ObjectNode both = (ObjectNode) Json.parse("{\"spec\": {\"a\": 1}, \"status\": {\"b\": 1}}");
    KubeObject widget = CLIENT.create(WIDGETS, WIDGETS.blank(key("status")));
    CLIENT.updateStatus(WIDGETS, widget.copy().setAll(both));
    KubeObject after =
        CLIENT.mergeStatus(
            WIDGETS, widget.key(), Json.parse("{\"spec\": {}, \"status\": {\"c\": 2}}"));
    assertThat(after.status()).isEqualTo(Json.parse("{\"b\": 1, \"c\": 2}"));
    assertThat(after.spec().isMissingNode()).isTrue();
  }

  @Test
  void applyTakesBackItsOwnFieldsAndLeavesTheRest() {
    CLIENT.apply(configMap(key("shared"), "ours"));
    SERVER.kubectl(
        "-n",
        NAMESPACE,
        "patch",
        "configmap",
        "shared",
        "-p",
        "{\"data\": {\"value\": \"drift\", \"theirs\": \"kept\"}}");
    assertThat(Json.stringMap(CLIENT.apply(configMap(key("shared"), "ours")).json().path("data")))
        .isEqualTo(Map.of("value", "ours", "theirs", "kept"));
  }

  /** The server reads an applied body as YAML, which is stricter than JSON about raw characters. */
  @ParameterizedTest
  @ValueSource(
      ints = {0x0, 0x1b, 0x2f, 0x7f, 0x85, 0x9b, 0xa0, 0x2028, 0x2029, 0xfeff, 0xffff, 0x1f6a2})
  void applyKeepsEveryCharacter(int codePoint) {
    String value = "a " + Character.toString(codePoint) + " b\\" + Character.toString(codePoint);
    assertThat(dataOf(CLIENT.apply(configMap(key("characters"), value)))).isEqualTo(value);
  }

  static Stream<ObjectNode> objectsOfManyKinds() {
    return Stream.of(
        configMap(key("absent"), "x"),
        WIDGETS.blank(key("absent")),
        ROLES.blank(Key.of("absent")),
        Resource.NAMESPACES.blank(Key.of("absent")),
        Resource.SERVICES
            .blank(key("absent"))
            .set("spec", Json.parse("{\"ports\": [{\"port\": 80}]}")));
  }

  @ParameterizedTest
  @MethodSource("objectsOfManyKinds")
  void applyIfAbsentCreatesButNeverChanges(ObjectNode object) {
    KubeObject wanted = new KubeObject(object);
    Resource resource = Fixtures.resourceOf(wanted.kind());
    KubeObject created = CLIENT.applyIfAbsent(resource, object).orElseThrow();

    assertThat(CLIENT.applyIfAbsent(resource, object)).isEmpty();
    object.withObject("/metadata/labels").put("changed", "yes");
    assertThat(CLIENT.applyIfAbsent(resource, object)).isEmpty();
    assertThat(CLIENT.get(resource, wanted.key())).contains(created);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"system:a:b", "with space", "a+b", "a?b=c&d", "a#b", "schiff-ü-船", "...", "*"})
  void anyNameThatTheServerAllowsIsAddressed(String name) {
    CLIENT.apply(ROLES, ROLES.blank(Key.of(name)));
    assertThat(CLIENT.get(ROLES, Key.of(name)).map(KubeObject::name)).contains(name);
    CLIENT.delete(ROLES, Key.of(name));
    assertThat(CLIENT.get(ROLES, Key.of(name))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "verbs/configmaps", "verbs/configmaps/bystander"})
  void aNameNeverAddressesOtherObjects(String name) {
    CLIENT.apply(configMap(key("bystander"), "x"));
    assertThat(CLIENT.get(Resource.NAMESPACES, Key.of(name))).isEmpty();
    CLIENT.delete(Resource.NAMESPACES, Key.of(name));
    assertThat(CLIENT.get(CONFIG_MAPS, key("bystander"))).isPresent();
  }

  @Test
  void listsFollowPagesAndSelectors() {
    String namespace = Fixtures.namespace("pages");
    IntStream.range(0, 520)
        .parallel()
        .forEach(
            i -> {
              ObjectNode object = configMap(new Key(namespace, "n" + i), "");
              object.withObject("/metadata/labels").put("rest", "r" + i % 4);
              CLIENT.create(CONFIG_MAPS, object);
            });
    Query all = Query.in(namespace).labelled("rest");
    assertThat(CLIENT.list(CONFIG_MAPS, all))
        .allMatch(object -> object.kind().equals(CONFIG_MAPS.kind()))
        .extracting(KubeObject::name)
        .hasSize(520)
        .doesNotHaveDuplicates();
    assertThat(CLIENT.list(CONFIG_MAPS, all.labelled("rest in (r0, r1)"))).hasSize(260);
    assertThat(CLIENT.list(CONFIG_MAPS, all.where("metadata.name=n7"))).hasSize(1);
  }

  @Test
  void aWatchShowsEachChangeAfterAList() {
    Query query = Query.in(NAMESPACE).where("metadata.name=watched");
    String version = CLIENT.list(CONFIG_MAPS, query, _ -> {});
    CLIENT.apply(configMap(key("watched"), "one"));
    CLIENT.delete(CONFIG_MAPS, CLIENT.apply(configMap(key("watched"), "two")));
    try (Watch watch = CLIENT.watch(CONFIG_MAPS, query, version, Duration.ofMinutes(2))) {
      assertThat(
              Stream.generate(() -> watch.next().orElseThrow().change())
                  .filter(change -> change != Watch.Change.BOOKMARK)
                  .limit(3))
          .containsExactly(Watch.Change.ADDED, Watch.Change.MODIFIED, Watch.Change.DELETED);
    }
  }

  @Test
  void aRefusalCarriesTheServersWords() {
    ApiException invalid = refusal(() -> CLIENT.create(CONFIG_MAPS, configMap(key("Upper"), "")));
    assertThat(invalid.status()).isEqualTo(422);
    assertThat(invalid).hasMessageContaining("metadata.name");
    assertThat(refusal(() -> CLIENT.call(Call.get("/livez"))))
        .hasMessageContaining("does not answer like a Kubernetes API server");
    assertThat(refusal(() -> CLIENT.call(Call.get("/apis/nothing/v1"))).notFound()).isTrue();
  }

  @Test
  void aFailureToConnectNamesItsCause() {
    assertThat(
            refusalOf(Endpoint.of(SERVER.url(), SERVER.authorityPem(), Credentials.token("wrong")))
                .status())
        .isEqualTo(401);

    Credentials admin = Credentials.certificate(SERVER.admin());
    ApiException untrusted = refusalOf(Endpoint.of(SERVER.url(), "", admin));
    assertThat(untrusted.unreachable()).isTrue();
    assertThat(untrusted).hasMessageContainingAll(SERVER.url(), "not signed");
    assertThat(
            refusalOf(
                new Endpoint(
                    SERVER.url(),
                    SERVER.authorityPem(),
                    admin,
                    false,
                    "other.example",
                    "",
                    Map.of())))
        .hasMessageContaining("another name");
  }

  private static ApiException refusalOf(Endpoint endpoint) {
    try (KubeClient client = new KubeClient(endpoint)) {
      return refusal(() -> client.get(CONFIG_MAPS, key("any")));
    }
  }
}
