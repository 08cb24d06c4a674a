package dev.slipway.aws.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreLockTest {
  private static final String KEY = "cluster/lock.json";

  /** As version 1 is stored. */
  private static final String ABANDONED =
      """
      {"format": "aws-lock", "version": 1, "data": {"who": "slipway apply (process 7 of user ann)",
       "machine": "another", "pid": 7, "nonce": "n", "renewals": 3, "termMillis": 50}}
      """;

  private final List<String> heard = new ArrayList<>();
  private Store store;

  @BeforeEach
  void open(@TempDir Path folder) {
    store = new FileStore(new StoreUrl.Folder(folder));
  }

  @Test
  void isHandedBackEvenAfterAFailure() {
    Failure failure = new Failure(Finding.error("bad", "it", "Bad.", "Mend it."));

    assertThatThrownBy(
            () ->
                StoreLock.holding(
                    store,
                    KEY,
                    "slipway apply",
                    heard::add,
                    () -> {
                      assertThat(store.text(KEY).orElseThrow()).contains("slipway apply (process");
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(store.get(KEY)).isEmpty();
  }

  @Test
  void aHolderThatRenewsIsNamed() {
    Holder other = Holder.thisProcess("slipway delete", Duration.ofHours(1));
    store.put(KEY, other.text());

    assertThatThrownBy(
            () ->
                new StoreLock(store, KEY, "slipway apply", Duration.ofMillis(100))
                    .around(_ -> store.put(KEY, other.renewed().text()), () -> heard.add("ran")))
        .hasMessageStartingWith("The cluster is being changed by slipway delete (process");
    assertThat(heard).isEmpty();
    assertThat(store.text(KEY)).contains(other.renewed().text());
  }

  @Test
  void oneThatStandsUnchangedForItsTermIsTaken() throws InterruptedException {
    store.put(KEY, ABANDONED);

    StoreLock.holding(store, KEY, "slipway apply", heard::add, () -> heard.add("ran"));

    assertThat(heard).hasSize(2).endsWith("ran");
    assertThat(heard.getFirst()).contains("user ann");
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
  void thatOfADeadProcessOfThisMachineIsTakenWithoutAWait() throws InterruptedException {
    String machine = Holder.thisProcess("", Duration.ZERO).machine();
    store.put(KEY, new Holder("killed", machine, Integer.MAX_VALUE, "n", 0, 3_600_000).text());

    StoreLock.holding(store, KEY, "slipway apply", heard::add, () -> heard.add("ran"));

    assertThat(heard).containsExactly("ran");
  }

  @Test
  void losingItStopsTheWorkAndSparesTheNewHolder() {
    assertThatThrownBy(
            () ->
                new StoreLock(store, KEY, "slipway apply", Duration.ofSeconds(2))
                    .around(
                        heard::add,
                        () -> {
                          store.put(KEY, ABANDONED);
                          new CountDownLatch(1).await();
                        }))
        .hasMessageContaining("could not be renewed");
    assertThat(Thread.interrupted()).isFalse();
  }
}
