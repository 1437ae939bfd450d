/** What the interpreter offers to the kit. It is absent under Node.js. */
declare var harnessSandbox: {
  file(path: string): ArrayBuffer | undefined;
  input(into: ArrayBuffer): boolean;
  output(descriptor: number, text: string): void;
  decode(bytes: ArrayBufferLike): string;
  columns(data: ArrayBufferLike, at: number, count: number, layout: string): any[][] | undefined;
  serve?(role: string): Promise<number>;
  missing?(name: string): never;
};
