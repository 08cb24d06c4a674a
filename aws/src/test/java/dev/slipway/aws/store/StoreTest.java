package dev.slipway.aws.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.aws.client.Aws;
import dev.slipway.core.finding.Failure;
import dev.slipway.testing.Moto;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  @TempDir Path folder;

  private Store store(String scheme) {
    if (scheme.equals("file")) {
      return new FileStore(new StoreUrl.Folder(folder.resolve("store")));
    }
    Moto moto = Moto.account();
    Aws aws = Aws.of(moto.environment());
    aws.s3().createBucket(bucket -> bucket.bucket("store-" + moto.id()));
    return Store.at(StoreUrl.parse("s3://store-" + moto.id() + "/a/b/", "--state"), aws::s3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "s3"})
  void writesOnlyWhileItsConditionHolds(String scheme) {
    Store store = store(scheme);
    assertThat(store.get("x/key")).isEmpty();
    assertThat(store.replace("x/key", "\"0\"", "none")).isEmpty();

    String first = store.create("x/key", "één").orElseThrow();
    assertThat(store.create("x/key", "other")).isEmpty();
    assertThat(store.get("x/key")).contains(new Store.Stored("één", first));

    String second = store.replace("x/key", first, "two").orElseThrow();
    assertThat(store.replace("x/key", first, "late")).isEmpty();
    store.delete("x/key", first);
    assertThat(store.text("x/key")).contains("two");

    store.delete("x/key", second);
    store.delete("x/key");
    assertThat(store.get("x/key")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "s3"})
  void listsByPrefix(String scheme) {
    Store store = store(scheme);
    assertThat(store.list("")).isEmpty();
    List.of("one/b/c", "one/a", "one.more/a").forEach(key -> store.put(key, key));

    assertThat(store.list("one/")).containsExactly("one/a", "one/b/c");
    assertThat(store.list("")).containsExactly("one.more/a", "one/a", "one/b/c");
  }

  @Test
  void aMissingBucketIsNotAnEmptyOne() {
    Moto moto = Moto.account();
    try (Aws aws = Aws.of(moto.environment())) {
      Store store = Store.at(new StoreUrl.Bucket("none-" + moto.id(), ""), aws::s3);

      assertThatThrownBy(() -> store.get("key"))
          .hasMessage("There is no bucket none-" + moto.id() + ".");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/,s3://bucket",
    "s3://my.bucket//a//b/,s3://my.bucket/a/b",
    "file:///a/../b/,file:///b"
  })
  void anAddressHasOneSpelling(String given, String spelling) {
    assertThat(StoreUrl.parse(given, "--state")).hasToString(spelling);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "bucket",
        "s3://",
        "s3://Bucket",
        "s3://bucket/a b",
        "s3://bucket/..",
        "s3://bucket/*",
        "gs://bucket",
        "file://"
      })
  void refusesOtherAddresses(String given) {
    assertThatThrownBy(() -> StoreUrl.parse(given, "--state"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining('"' + given + '"');
  }
}
