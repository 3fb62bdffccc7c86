; The loop between mill and farm must not keep itself live.
(define (problem repair) (:domain grid)
  (:objects plant mill farm)
  (:init (source plant) (wire plant mill) (wire mill farm) (wire farm mill)
         (closed plant mill) (closed mill farm) (closed farm mill))
  (:goal (and (mended mill) (live farm))))
