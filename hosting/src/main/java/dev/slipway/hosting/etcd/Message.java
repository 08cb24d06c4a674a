package dev.slipway.hosting.etcd;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import okio.Buffer;
import okio.ByteString;

/** As much of Protocol Buffers as etcd's key-value calls need: numbers, bytes and nesting. */
final class Message {
  private static final int NUMBER = 0;
  private static final int BYTES = 2;

  private record Field(int tag, long number, ByteString bytes) {}

  private final List<Field> fields = new ArrayList<>();

  static Message parse(ByteString encoded) throws IOException {
    Message message = new Message();
    Buffer in = new Buffer().write(encoded);
    while (!in.exhausted()) {
      int tag = (int) readNumber(in);
      long number = readNumber(in);
      message.fields.add(
          switch (tag & 7) {
            case NUMBER -> new Field(tag, number, ByteString.EMPTY);
            case BYTES -> new Field(tag, number, in.readByteString(number));
            default -> throw new IOException("the answer is not etcd's");
          });
    }
    return message;
  }

  Message with(int field, long number) {
    fields.add(new Field(field << 3 | NUMBER, number, ByteString.EMPTY));
    return this;
  }

  Message with(int field, ByteString bytes) {
    fields.add(new Field(field << 3 | BYTES, bytes.size(), bytes));
    return this;
  }

  Message with(int field, Message nested) {
    return with(field, nested.encode());
  }

  long number(int field) {
    return all(field).mapToLong(Field::number).findFirst().orElse(0);
  }

  ByteString bytes(int field) {
    return repeated(field).stream().findFirst().orElse(ByteString.EMPTY);
  }

  List<ByteString> repeated(int field) {
    return all(field).map(Field::bytes).toList();
  }

  ByteString encode() {
    Buffer out = new Buffer();
    for (Field field : fields) {
      writeNumber(out, field.tag);
      writeNumber(out, field.number);
      out.write(field.bytes);
    }
    return out.readByteString();
  }

  private Stream<Field> all(int field) {
    return fields.stream().filter(it -> it.tag >> 3 == field);
  }

  private static long readNumber(Buffer in) throws IOException {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.readByte();
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  private static void writeNumber(Buffer out, long number) {
    long rest = number;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      out.writeByte((int) (rest & 0x7f) | 0x80);
    }
    out.writeByte((int) rest);
  }
}
