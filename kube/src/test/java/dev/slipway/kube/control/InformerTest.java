package dev.slipway.kube.control;

import static dev.slipway.kube.Fixtures.CLIENT;
import static dev.slipway.kube.Fixtures.configMap;
import static dev.slipway.kube.Fixtures.eventually;
import static dev.slipway.kube.object.Resource.CONFIG_MAPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.slipway.kube.Fixtures;
import dev.slipway.kube.Relay;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class InformerTest {
  private static Informer<String> values(KubeClient client, String namespace) {
    Informer<String> informer =
        new Informer<>(
            client, CONFIG_MAPS.kind(), Query.in(Fixtures.namespace(namespace)), Fixtures::dataOf);
    informer.start();
    return informer;
  }

  @Test
  void aWriterReadsItsOwnWritesAndTheWatchNeverUndoesThem() throws InterruptedException {
    Key key = new Key("own-writes", "counter");
    List<String> seen = new CopyOnWriteArrayList<>();
    try (Informer<String> informer = values(CLIENT, key.namespace())) {
      informer.awaitSynced();
      informer.cache().listen((_, _, after) -> seen.add(String.valueOf(after)));
      List<String> written = IntStream.range(0, 30).mapToObj(i -> "v" + i).toList();
      for (String value : written) {
        informer.cache().wrote(CLIENT.apply(configMap(key, value)));
        assertThat(informer.cache().get(key)).contains(value);
      }
      CLIENT.delete(CONFIG_MAPS, key);
      eventually(() -> assertThat(seen).endsWith("null"));
      assertThat(seen.subList(0, seen.size() - 1)).isEqualTo(written);
    }
  }

  @Test
  @Tag("long")
  void aNumerousKindIsListedWholeThoughTheServerCannotVouchForItsMemory()
      throws InterruptedException {
    String namespace = Fixtures.namespace("numerous");
    IntStream.range(0, 1100)
        .parallel()
        .forEach(i -> CLIENT.apply(configMap(new Key(namespace, "c" + i), "v")));
    Query all = Query.in(namespace);
    List<KubeObject> listed = new ArrayList<>();
    assertThat(CLIENT.listFromMemory(CONFIG_MAPS, Query.in("default"), listed::add)).isEmpty();

    // With an old etcd, its memory is current only as long as the last write was of this kind.
    eventually(
        () -> {
          listed.clear();
          CLIENT.apply(configMap(new Key(namespace, "c0"), UUID.randomUUID().toString()));
          assertThatCode(() -> CLIENT.listFromMemory(CONFIG_MAPS, all, listed::add).orElseThrow())
              .doesNotThrowAnyException();
        });
    assertThat(listed).hasSize(1100);

    Fixtures.namespace("written-later");
    try (Informer<String> informer =
        new Informer<>(CLIENT, CONFIG_MAPS.kind(), all, KubeObject::name).numerous()) {
      informer.start();
      informer.awaitSynced();
      assertThat(informer.cache().values()).hasSize(1100);
    }
  }

  @Test
  void anOutageEmptiesNothingAndWhatItHidIsCaughtUp() throws IOException {
    String namespace = Fixtures.namespace("outage");
    KubeObject doomed = CLIENT.apply(configMap(new Key(namespace, "doomed"), "doomed"));
    CLIENT.apply(configMap(new Key(namespace, "changed"), "old"));
    try (Relay relay = new Relay(Fixtures.SERVER.url());
        KubeClient client = Fixtures.clientOf(relay.url());
        Informer<String> early = values(client, namespace)) {
      eventually(
          () -> assertThat(early.cache().values()).containsExactlyInAnyOrder("doomed", "old"));

      relay.cut();
      CLIENT.delete(CONFIG_MAPS, doomed);
      CLIENT.apply(configMap(new Key(namespace, "changed"), "new"));
      try (Informer<String> late = values(client, namespace)) {
        eventually(() -> assertThat(late.state().toString()).contains("Unknown", "cannot reach"));
        assertThat(early.cache().values()).containsExactlyInAnyOrder("doomed", "old");

        eventually(() -> assertThat(early.outage()).isPresent());

        relay.mend();
        eventually(() -> assertThat(early.outage()).isEmpty());
        eventually(() -> assertThat(early.cache().values()).containsExactly("new"));
        eventually(() -> assertThat(late.cache().values()).containsExactly("new"));
      }
    }
  }

  @Test
  void followsAKindThatComesGoesAndReturnsUnderAnotherPath() {
    Resource first = Fixtures.widgets("informed");
    Resource second = new Resource(first.kind(), "gadgets", true);
    String namespace = Fixtures.namespace("informed");
    try (Informer<String> informer =
        new Informer<>(CLIENT, first.kind(), Query.ALL, KubeObject::name)) {
      informer.start();
      for (Resource resource : List.of(first, second)) {
        eventually(() -> assertThat(informer.state()).isEqualTo(new Informer.State.NotServed()));

        KubeObject definition = Fixtures.define(resource);
        CLIENT.create(resource, resource.blank(new Key(namespace, resource.plural())));
        eventually(
            () -> assertThat(informer.state()).isEqualTo(new Informer.State.Synced(resource)));
        eventually(() -> assertThat(informer.cache().values()).containsExactly(resource.plural()));
        CLIENT.delete(Resource.CRDS, definition);
      }
    }
  }

  @Test
  void closingEndsAWatchThatIsBlocked() throws InterruptedException {
    AtomicReference<Thread> watcher = new AtomicReference<>();
    Informer<String> informer = values(CLIENT, "closing");
    informer.awaitSynced();
    informer.cache().listen((_, _, _) -> watcher.set(Thread.currentThread()));
    CLIENT.apply(configMap(new Key("closing", "marker"), ""));
    eventually(
        () ->
            assertThat(watcher.get())
                .isNotNull()
                .matches(thread -> thread.getState() != Thread.State.RUNNABLE));

    informer.close();
    assertThat(watcher.get().isAlive()).isFalse();
  }
}
