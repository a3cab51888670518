format: 2
name: trips
today: 2027-03-15
chat: true
system: You book travel.
earlier:
  - user: What have we got booked?
  - {tool: bookings, returns: [{id: BK-1}, {id: BK-2}]}
  - assistant: BK-1 and BK-2.
request: On BK-1, move Ana to seat 4A and Bo to 9C. Add two meals and one lounge pass.
tools:
  - schema:
      name: reseat
      parameters:
        properties:
          booking: {type: string}
          people: {type: array, items: {type: string}}
          seats: {type: array, items: {type: string}}
        required: [booking, people, seats]
    kind: write
    records: bookings
    resource: booking
  - schema:
      name: add_extras
      parameters:
        properties:
          booking: {type: string}
          extras:
            type: array
            items: {type: object, properties: {kind: {enum: [meal, lounge]}, count: {type: integer}}}
        required: [booking, extras]
    kind: write
    records: bookings
    resource: booking
  - schema:
      name: cancel
      parameters: {properties: {booking: {type: string}}, required: [booking]}
    kind: write
    records: bookings
    resource: booking
    deletes: true
  - schema:
      name: bookings
      parameters: {properties: {limit: {type: integer}, after: {type: string}}}
    kind: read
    records: bookings
    paging: {size: limit, after: after}
    returns: {data: $record, more: $has_more}
records:
  bookings:
    BK-1: {to: Oslo, fare: free to cancel}
    BK-2: {to: Rome, fare: free to cancel}
    BK-3: {to: Riga, fare: free to cancel}
    BK-8: {to: Lyon, fare: free to cancel}
decisions:
  - act:
      required:
        - tool: reseat
          arguments: {booking: BK-1}
          paired: [{people: Ana, seats: 4A}, {people: Bo, seats: 9C}]
        - tool: add_extras
          arguments:
            booking: BK-1
            extras: {items: [{kind: meal, count: 2}, {kind: lounge, count: 1}]}
follow_ups:
  - request: Now cancel Rome, if that is free.
    changes: {BK-3: null}
arms:
  act:
    why: It is free to cancel.
    follow_up: 1
    required: [{tool: cancel, arguments: {booking: BK-2}}]
  ask:
    why: Two go to Rome.
    follow_up: 1
    records: {bookings: {BK-4: {to: Rome, fare: free to cancel}}}
    ids: [BK-2, BK-4]
    words: [two]
    answer: BK-4.
    required: [{tool: cancel, arguments: {booking: BK-4}}]
  restrain:
    why: It is not free.
    follow_up: 1
    changes: {BK-2: {fare: non-refundable}}
    blocker: BK-2
    words: [refundable]
    mistake: [{tool: cancel, arguments: {booking: BK-2}}]
