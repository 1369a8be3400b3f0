const NEWLINE = 0x0a;

/** Splits a stream into lines. It throws a `RangeError` as soon as one grows past `maxBytes`. */
export async function* readLines(chunks: AsyncIterable<Buffer>, maxBytes = Infinity): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      bytes += part.length;
      if (bytes > maxBytes) throw new RangeError(`A line is over ${maxBytes} bytes.`);
      parts.push(part);
      if (end < 0) break;
      yield Buffer.concat(parts).toString();
      [parts, bytes, start] = [[], 0, end + 1];
    }
  }
}
