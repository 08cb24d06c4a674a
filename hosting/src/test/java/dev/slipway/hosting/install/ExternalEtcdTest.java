package dev.slipway.hosting.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.keys.HubKeys;
import java.util.List;
import okio.ByteString;
import org.junit.jupiter.api.Test;

class ExternalEtcdTest {
  private static final String TRUST = "configmaps/kube-system/extension-apiserver-authentication";

  private static boolean isAnothers(String key, HubKeys trusted) {
    Snapshot.Entry entry =
        new Snapshot.Entry(key, ByteString.encodeUtf8("k8s\0" + trusted.authorityPem()));
    return ExternalEtcd.holdsAnother(new Snapshot(1, List.of(entry)), Samples.KEYS);
  }

  @Test
  void anotherHubIsKnownByItsCaOrByItsLongerPrefix() {
    assertThat(isAnothers(TRUST, Samples.KEYS)).isFalse();
    assertThat(isAnothers(TRUST, HubKeys.create())).isTrue();
    assertThat(isAnothers("inner/" + TRUST, Samples.KEYS)).isTrue();
  }
}
