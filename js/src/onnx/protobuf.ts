/** Reads the fields of a protobuf message, by their numbers. */

const [VARINT, BYTES, FIXED32] = [0, 2, 5];

export class Message {
  readonly #fields = new Map<number, (number | Uint8Array)[]>();

  constructor(readonly bytes: Uint8Array) {
    let position = 0;
    const take = (length: number) => {
      if (!(length >= 0 && position + length <= bytes.length)) throw new RangeError("it is cut short");
      return bytes.subarray(position, (position += length));
    };
    const varint = () => {
      let number = 0n;
      for (let shift = 0n; shift < 70n && position < bytes.length; shift += 7n) {
        number |= BigInt(bytes[position] & 127) << shift;
        if (bytes[position++] < 128) return Number(BigInt.asIntN(64, number));
      }
      throw new RangeError("it is cut short");
    };
    while (position < bytes.length) {
      const tag = varint();
      const [field, type] = [tag >> 3, tag & 7];
      if (!field || ![VARINT, BYTES, FIXED32].includes(type)) throw new RangeError("it is not an ONNX model");
      if (!this.#fields.has(field)) this.#fields.set(field, []);
      this.#fields.get(field)!.push(type === VARINT ? varint() : take(type === BYTES ? varint() : 4));
    }
  }

  numbers(field: number): number[] {
    return (this.#fields.get(field) ?? []).filter((value) => typeof value === "number");
  }

  contents(field: number): Uint8Array[] {
    return (this.#fields.get(field) ?? []).filter((value) => typeof value !== "number");
  }

  /** A character for each byte. A bot's metadata is in ASCII, and names are only compared. */
  texts(field: number): string[] {
    return this.contents(field).map((bytes) =>
      bytes.reduce((text, byte) => text + String.fromCharCode(byte), ""),
    );
  }

  messages(field: number): Message[] {
    return this.contents(field).map((content) => new Message(content));
  }
}
