/** The prefix of the DOM events between the isolated world and the hook. */
declare const CHANNEL: string;

/** Sends an event to the host. It exists in the isolated world only. */
declare function tellHost(message: string): void;

/** What the host calls; see world/main.js. */
declare var harness: Record<string, (...args: any[]) => unknown>;

/** A typed reason why an action cannot go ahead; the codes are sdk's. */
interface Failure {
  code: string;
  message: string;
}

interface Point {
  x: number;
  y: number;
}

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
