package dev.slipway.hosting.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import okio.ByteString;
import org.junit.jupiter.api.Test;

class MessageTest {
  @Property(tries = 200, seed = "1")
  void whatIsWrittenIsRead(@ForAll long number, @ForAll byte[] bytes) throws IOException {
    Message read =
        Message.parse(new Message().with(3, number).with(20, ByteString.of(bytes)).encode());

    assertThat(read.number(3)).isEqualTo(number);
    assertThat(read.bytes(20)).isEqualTo(ByteString.of(bytes));
  }

  @Test
  void writesAsProtocolBuffersDo() {
    assertThat(new Message().with(1, 300).with(2, ByteString.encodeUtf8("a")).encode().hex())
        .isEqualTo("08ac02120161");
  }
}
