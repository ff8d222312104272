/** An app message that is owed. Who reads it, and its words, are settled when it is sent. */
export interface Notice {
  kind:
    | 'departure' // to the leaver's manager
    | 'approval' // to the giver's manager
    | 'consent' // to the named receiver
    | 'undo_window' // to those concerned with a hand-over that can still be undone
    | 'digest' // to one receiver, once per batch
    | 'attention'; // to the giver's manager, when transfers need a person
  batchId: number;
  /** The receiver of a digest. */
  memberId?: number;
}
